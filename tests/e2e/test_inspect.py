"""inspect, and through it the reader of finished user data."""

import hashlib
import json
import os
import random
import subprocess
import sys

import pytest

from documents import (CLOUD_CONFIG, HEAD, KUBELET, SCRIPT, TYPED, b64, by_email_package, by_hand,
                       encoded_part, gz, launch_template, mime, nested, part, random_text, wrapped)
from support import cloud_init_library, findings, output, read_as_cloud_init, run, tool, write

DOCUMENT = mime(part("application/node.eks.aws", KUBELET), part("text/x-shellscript", SCRIPT))


def inspect(data, *flags):
    return json.loads(output("inspect", "--json", *flags, "-", stdin=data))


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def assert_parts_equal_cloud_inits(documents):
    for document, real in zip(documents, read_as_cloud_init(*documents)):
        ours = [(p["type"], p["name"] or f"part-{i:03}", p["sha256"])
                for i, p in enumerate(inspect(document)["parts"], 1)]
        assert ours == [(p["type"], p["filename"], p["sha256"]) for p in real["parts"]], document


def test_reads_what_the_email_package_wrote():
    rng = random.Random(1)
    documents = [by_email_package(rng).as_bytes() for _ in range(40)]
    assert_parts_equal_cloud_inits([rng.choice([d, gz(d)]) for d in documents])


def test_reads_odd_mime_as_cloud_init_does():
    rng = random.Random(2)
    assert_parts_equal_cloud_inits([by_hand(rng) for _ in range(80)])


def random_files(folder, seed):
    rng = random.Random(seed)
    kinds = {f"{i}.txt": rng.choice(list(TYPED)) for i in range(12)}
    write(folder, {name: random_text(rng, kind, False) for name, kind in kinds.items()})
    return kinds


def test_reads_what_make_mime_wrote(tmp_path):
    attach = [f"--attach={name}:{kind[5:]}" for name, kind in random_files(tmp_path, 3).items()]
    code = ("from argparse import Namespace; from cloudinit.cmd.devel import make_mime as m; "
            "m.handle_args('make-mime', m.get_parser().parse_args(None, Namespace(debug=0)))")
    document = subprocess.check_output(
        [sys.executable, "-B", "-c", code, *attach], cwd=tmp_path,
        env={**os.environ, "PYTHONUTF8": "1", "PYTHONPATH": str(cloud_init_library())})
    assert inspect(document)["part_count"] == 12
    assert_parts_equal_cloud_inits([document])


def test_reads_what_write_mime_multipart_wrote(tmp_path):
    command = [sys.executable, "-Xutf8", tool("write-mime-multipart", "cloud-image-utils/usr"),
               *random_files(tmp_path, 4)]
    documents = [subprocess.check_output(command + flags, cwd=tmp_path) for flags in ([], ["-z"])]
    assert inspect(documents[1])["part_count"] == 12
    assert_parts_equal_cloud_inits(documents)


ATTRIBUTE = json.dumps({"InstanceId": "i-0", "UserData": {"Value": b64(gz(DOCUMENT)).decode()}})
FORMS = {
    "gzip": (gz(DOCUMENT), ["gzip"]),
    "two gzip members": (gz(DOCUMENT[:90]) + gz(DOCUMENT[90:]), ["gzip"]),
    "base64": (b64(DOCUMENT), ["base64"]),
    "wrapped with CRLF": (wrapped(gz(DOCUMENT)).replace(b"\n", b"\r\n"), ["base64", "gzip"]),
    "indented": (b"  " + wrapped(DOCUMENT).replace(b"\n", b"\n  "), ["base64"]),
    "quoted": (b'"' + b64(DOCUMENT) + b'"\n', ["base64"]),
    "base64 with a BOM": (b64(DOCUMENT).decode().encode("utf-8-sig"), ["base64"]),
    "base64 in UTF-16": (wrapped(DOCUMENT).decode().encode("utf-16"), ["base64"]),
    "base64 twice": (b64(b64(gz(DOCUMENT))), ["base64", "base64", "gzip"]),
    "launch template": (launch_template((1, DOCUMENT)), ["AWS JSON", "base64"]),
    "attribute in UTF-16": (ATTRIBUTE.encode("utf-16"), ["AWS JSON", "base64", "gzip"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_undoes_layers(form):
    found = inspect(FORMS[form][0])
    assert (found["layers"], found["target"], found["findings"]) == (FORMS[form][1], "al2023", [])
    assert [(p["size"], p["sha256"]) for p in found["parts"]] == [
        (len(KUBELET), digest(KUBELET)), (len(SCRIPT), digest(SCRIPT))]


@pytest.mark.parametrize("text, target, kind", [
    (SCRIPT, "cloud-init", "text/x-shellscript"),
    (CLOUD_CONFIG, "cloud-init", "text/cloud-config"),
    (KUBELET, "al2023", "application/node.eks.aws"),
    ('[settings.kubernetes]\ncluster-name = "a"\n', "bottlerocket", "application/toml"),
    ("<powershell>\nWrite-Host a\n</powershell>\n", "windows", "text/x-powershell"),
    ("version: v1alpha1\nmachine:\n  type: worker\n", "talos", "application/yaml"),
    ("shutdown\n", "cloud-init", "text/plain"),
])
def test_bare_text_is_one_part(text, target, kind):
    for data in (text.encode(), b64(gz(text))):
        found = inspect(data)
        assert found["target"] == target
        assert [(p["type"], p["sha256"]) for p in found["parts"]] == [(kind, digest(text))]


def test_a_node_config_is_decoded_by_its_bytes():
    kind = "application/node.eks.aws"
    found = inspect(mime(part(kind, wrapped(gz(KUBELET))), encoded_part(kind, KUBELET),
                         part(kind, KUBELET, "Content-Transfer-Encoding: base64")))
    assert [(p["encoding"], p["sha256"]) for p in found["parts"]] == [
        (encoding, digest(KUBELET)) for encoding in ("base64+gzip", "base64", "plain")]


def test_the_newest_of_several_versions_is_read_with_a_warning():
    found = inspect(launch_template((2, CLOUD_CONFIG), (10, SCRIPT), (1, KUBELET)))
    assert found["parts"][0]["sha256"] == digest(SCRIPT)
    assert [f["code"] for f in found["findings"]] == ["several-versions"]


def test_the_table_gives_each_share_of_the_limit():
    assert output("inspect", "--max-size=400", "-", stdin=b64(DOCUMENT)).decode() == """\
target: al2023 (detected)
form: base64, MIME, 2 parts
total: 272 bytes, 68.0% of the limit of 400, 128 left

PART  TYPE                      NAME  SIZE  ENCODING  FRAMED  OF LIMIT
   1  application/node.eks.aws  -       98  plain        143     35.8%
   2  text/x-shellscript        -       21  plain         60     15.0%
"""


def test_nothing_printed_drives_a_terminal():
    evil = "\x1b]0;x\x07\u009b2J\u202e"
    data = mime(part(f"text/{evil}", evil, f'Content-Disposition: attachment; filename="{evil}"'))
    for command in (["inspect"], ["inspect", "--json"], ["check"]):
        done = run(*command, "-", stdin=data)
        assert not set(done.stdout.decode() + done.stderr) & set("\x1b\x07\u009b\u202e")


def deep(levels):
    entity = part("text/x-shellscript", SCRIPT)
    for level in range(levels - 1):
        entity = nested(entity, boundary=f"N{level}")
    return mime(entity)


def layered(count):
    return gz(layered(count - 1)) if count else SCRIPT


def zeros(megabytes):
    return gz(bytes(1 << 20)) * megabytes


UNREADABLE = {
    "cut-off MIME": (lambda: DOCUMENT[:-15], "cut-off"),
    "only headers": (lambda: HEAD.encode(), "broken-mime"),
    "another boundary": (lambda: mime(part("text/plain", "a"), boundary="C"), "broken-mime"),
    "cut-off gzip": (lambda: gz(DOCUMENT)[:-9], "corrupt-data"),
    "wrong checksum": (lambda: gz(DOCUMENT)[:-8] + bytes(8), "corrupt-data"),
    "corrupt gzip part": (lambda: mime(encoded_part("application/gzip", SCRIPT)), "corrupt-data"),
    "cut-off base64": (lambda: b64(DOCUMENT)[:101], "corrupt-data"),
    "a prompt after base64": (lambda: b64(DOCUMENT) + b"%\n", "corrupt-data"),
    "cut-off JSON": (lambda: launch_template((1, DOCUMENT))[:200], "syntax"),
    "no user data": (lambda: b'{"InstanceId": "i-0", "UserData": {}}', "no-user-data"),
    "binary": (lambda: b"\x7fELF\x02\x01\x01" + bytes(50), "not-text"),
    "bomb": (lambda: zeros(4000), "limit"),
    "bomb in parts": (lambda: mime(*[encoded_part("application/gzip", zeros(33))] * 9), "limit"),
    "nine gzips": (lambda: layered(9), "limit"),
    "nine multiparts": (lambda: deep(9), "limit"),
    "nine of both": (lambda: b64(deep(8)), "limit"),
    "1000 parts": (lambda: mime(*[part("text/plain", "")] * 1000), "limit"),
}


@pytest.mark.parametrize("case", UNREADABLE)
def test_unreadable_data_is_refused(case):
    make, code = UNREADABLE[case]
    done = run("inspect", "-", stdin=make())
    assert (done.returncode, done.stdout) == (1, b"")
    assert f"[{code}]" in done.stderr and "help: " in done.stderr


def test_input_at_the_limits_is_read():
    assert inspect(layered(8))["part_count"] == inspect(deep(8))["part_count"] == 1
    assert inspect(mime(*[part("text/plain", "")] * 999))["part_count"] == 999
    assert inspect(b"")["part_count"] == 0


def test_user_data_behind_other_lines_is_not_misread_in_silence():
    assert findings("inspect", "-", stdin=b"# note\n" + DOCUMENT) == [("warning", "bad-start", 2)]
    fenced = b"```json\n" + launch_template((1, DOCUMENT)) + b"\n```\n"
    assert findings("inspect", "-", stdin=fenced) == [("warning", "unmarked-part", 0)]


def test_unclosed_mime_is_read_with_a_warning():
    assert findings("inspect", "-", stdin=DOCUMENT[:-6]) == [("warning", "unclosed-mime", 18)]
    assert inspect(DOCUMENT[:-15], "--allow=cut-off")["part_count"] == 2
