"""extract, and composing what it wrote."""

import json
import os
import random
import re

import pytest

from documents import (CLOUD_CONFIG, KUBELET, SCRIPT, b64, by_email_package, by_hand, encoded_part,
                       gz, mime, nested, part, provider)
from support import output, run, write

SH = "text/x-shellscript"
NODE = "application/node.eks.aws"


def extract(data, folder, *flags):
    return json.loads(output("extract", "--json", *flags, "-", "--out-dir", folder, stdin=data))


def compose(folder):
    return output("-f", folder / "udcompose.yaml")


def parts_of(data):
    found = json.loads(output("inspect", "--json", "-", stdin=data))["parts"]
    return [(p["type"], re.sub(r'[^ -~]|["\\]', "", p["name"] or "").strip(), p["sha256"])
            for p in found]


FROM_THE_PROVIDER = {
    "every slot": provider((SH, SCRIPT, "a b.sh", None), (NODE, KUBELET, None, None),
                           ("text/cloud-config", CLOUD_CONFIG, None, "list(append)+dict()"),
                           (NODE, KUBELET, None, None)),
    "another boundary": provider((SH, SCRIPT, None, None), boundary="//"),
    "untyped": provider(("text/plain", SCRIPT, None, None), ("text/plain", "notes", None, None)),
    "type with a parameter": provider((SH + '; charset="us-ascii"', SCRIPT, None, None)),
    "empty and blank": provider((SH, "", None, None), (NODE, "\n", None, None)),
    "non-ASCII": provider((SH, SCRIPT + "# é\n", None, None), (SH, "\ufeff" + SCRIPT, None, None)),
    "CRLF": provider((SH, SCRIPT.replace("\n", "\r\n") + "\r", None, None)),
    "placeholder": provider((SH, SCRIPT + "echo <ud:x> <ud:\n", None, None)),
    "boundary as a prefix": provider((SH, SCRIPT + "--MIMEBOUNDARY2\n", None, None)),
    "base64 NodeConfig": provider((NODE, b64(gz(KUBELET)).decode(), None, None)),
    "gzip part as text": provider(("application/x-gzip", b64(gz(SCRIPT)).decode(), None, None)),
    "mistakes": provider((NODE, KUBELET + "  kublet: {}\n", None, None),
                         ("text/cloud-config", "a: [\n", None, None), (SH, "#" * 17000, None, None)),
    "cloud-config on OKE": provider(("text/cloud-config", CLOUD_CONFIG, None, None),
                                    (SH, "#!/bin/bash\nbash /etc/oke/oke-install.sh\n", None, None)),
}


@pytest.mark.parametrize("case", FROM_THE_PROVIDER)
def test_the_providers_bytes_come_back(case, tmp_path):
    assert extract(FROM_THE_PROVIDER[case], tmp_path)["same_bytes"] is True
    assert compose(tmp_path) == FROM_THE_PROVIDER[case]


FILES = {
    "node.yaml": KUBELET + "# padding\n" * 60,
    "long.sh": SCRIPT + "echo again\n" * 90,
    "text.sh": SCRIPT + "echo é <ud:value>\n",
    "clash.sh": SCRIPT + "cat <<E\n--MIMEBOUNDARY\nE\n" * 30,
    "empty": "",
    "config.yaml": CLOUD_CONFIG + "# padding\n" * 60,
    "settings.toml": '[settings.kubernetes.node-labels]\n"a/b" = "<ud:label>"\n',
    "run.ps1": "Write-Host <ud:value>\n",
    "base.yaml": "version: v1alpha1\nmachine:\n  type: worker\n  token: '1.10'\n",
    "patch.yaml": "machine:\n  nodeLabels: {a: <ud:label>}\n",
    "persist.yaml": "version: 1\ntarget: windows\npersist: true\n",
    "values.json": json.dumps({"value": "it's <ud:x>\r\n✓", "label": "c"}),
}
CLUSTER = ("--cluster-name=a --cluster-endpoint=https://a.example.com --cluster-ca=Y2E= "
           "--cluster-cidr=172.20.0.0/16 ")
SCRIPTS = "--pre long.sh --name 1.sh --pre text.sh --post clash.sh --post empty --type text/x-shellscript "
LAYOUTS = [
    CLUSTER + SCRIPTS + "--node-config node.yaml " + flags
    for flags in ("", "--gzip", "--gzip=parts", "--gzip=parts --base64", "--gzip --base64",
                  "--boundary=other", "--gzip=auto --max-size=2500")
] + [
    "--target=cloud-init --pre config.yaml --merge-type dict(recurse_list) --post long.sh --gzip=parts",
    "--target=al2 " + CLUSTER + SCRIPTS,
    "--target=oke --pre config.yaml --cluster-endpoint=https://10.0.0.1 --cluster-ca=Y2E= --gzip",
    "--target=bottlerocket --post settings.toml " + CLUSTER,
    "--target=bottlerocket --post settings.toml --gzip --base64",
    "--target=windows --pre run.ps1 " + CLUSTER,
    "-f persist.yaml --pre run.ps1 --base64",
    "--target=talos --pre base.yaml --post patch.yaml --gzip",
    "",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_our_own_bytes_come_back(layout, tmp_path):
    write(tmp_path, FILES)
    data = output(*layout.split(), "--values=values.json", cwd=tmp_path)
    assert extract(data, tmp_path / "out")["same_bytes"] is True
    assert compose(tmp_path / "out") == data


def test_other_tools_parts_come_back(tmp_path):
    rng = random.Random(5)
    documents = [by_email_package(rng).as_bytes() for _ in range(10)]
    documents += [by_hand(rng) for _ in range(10)]
    documents += [SCRIPT.replace("\n", "\r\n").encode(), b64(gz(KUBELET)),
                  mime(encoded_part("application/octet-stream", bytes(range(256))))]
    for number, data in enumerate(documents):
        assert not extract(data, tmp_path / str(number))["same_bytes"]
        assert parts_of(compose(tmp_path / str(number))) == parts_of(data), data


def test_the_manifest_allows_only_the_errors_that_the_data_has(tmp_path):
    assert extract(FROM_THE_PROVIDER["every slot"], tmp_path / "a")["allow"] == []
    assert sorted(extract(FROM_THE_PROVIDER["mistakes"], tmp_path / "b")["allow"]) == [
        "syntax", "too-large", "unknown-field"]


@pytest.mark.parametrize("data", [mime(nested(part(NODE, KUBELET))), b"[settings.a\n"])
def test_what_does_not_compose_as_it_was_is_extracted_with_a_warning(data, tmp_path):
    assert [f["code"] for f in extract(data, tmp_path)["findings"]] == ["not-adopted"]
    assert len(os.listdir(tmp_path)) == 2


def test_no_name_leads_outside_the_directory(tmp_path):
    names = ["../../up", "/etc/passwd", "..\\\\..\\\\win", "C:stream", "..", "NUL", "udcompose.yaml",
             "same", "SAME", "dot. ", "x" * 300]
    extract(mime(*[part(SH, SCRIPT, f'Content-Disposition: attachment; filename="{name}"')
                   for name in names]), tmp_path / "in" / "out")
    assert (tmp_path / "in/out/01-up").stat().st_mode & 0o777 == 0o600
    written = sorted(str(p.relative_to(tmp_path)) for p in tmp_path.rglob("*") if p.is_file())
    assert written == ["in/out/" + name for name in [
        "01-up", "02-passwd", "03-win", "04-C_stream", "05-script.sh", "06-NUL", "07-udcompose.yaml",
        "08-same", "09-SAME", "10-dot", "11-" + "x" * 64, "udcompose.yaml"]]


def test_nothing_is_overwritten_unasked(tmp_path):
    write(tmp_path, {"out/udcompose.yaml": "mine", "elsewhere": "mine"})
    command = ["extract", "-", "--out-dir", tmp_path / "out"]
    done = run(*command, stdin=SCRIPT.encode())
    assert done.returncode == 3 and "[file-exists]" in done.stderr
    assert os.listdir(tmp_path / "out") == ["udcompose.yaml"]

    script = tmp_path / "out" / "01-script.sh"
    script.symlink_to(tmp_path / "elsewhere")
    output(*command, "--force", stdin=SCRIPT.encode())
    assert script.read_text() == SCRIPT
    assert (tmp_path / "elsewhere").read_text() == "mine"


@pytest.mark.parametrize("data, flags", [(gz(SCRIPT)[:-3], []), (mime(part(SH, SCRIPT))[:-6], ["--strict"])])
def test_a_failure_writes_nothing(data, flags, tmp_path):
    assert run("extract", "-", "--out-dir", tmp_path / "out", *flags, stdin=data).returncode == 1
    assert os.listdir(tmp_path) == []
