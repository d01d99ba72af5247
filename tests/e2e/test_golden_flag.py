"""--golden: exact bytes, and a diff that shows no value, old or new."""

import base64
import json
import random

import pytest
from support import NODE_CONFIG, output, run, write

OLD, NEW = "0ld-s3cret", "n3w-s3cret"
SCRIPT = "#!/bin/sh\necho start\nregister --token <ud:token>\necho done\n"
PODS = NODE_CONFIG + "spec:\n  kubelet:\n    config:\n      maxPods: %s\n"


def mismatch(folder, before, after):
    """The report of `after` against the golden of `before`; each is (files, arguments)."""
    write(folder, before[0])
    output(*before[1], "--golden", "expected", "--update", cwd=folder)
    golden = (folder / "expected").read_bytes()
    write(folder, after[0])
    done = run(*after[1], "--golden", "expected", cwd=folder)
    assert done.returncode == 4, done.stderr
    assert (folder / "expected").read_bytes() == golden
    report = done.stdout.decode() + done.stderr
    assert "--update" in report
    for secret in OLD, NEW:
        assert secret not in report and base64.b64encode(secret.encode()).decode() not in report
    return report


def token(value):
    return ["--set", f"token={value}"]


def test_update_then_match_then_mismatch(tmp_path):
    args = ["--pre", "a.yaml"]
    report = mismatch(tmp_path, ({"a.yaml": PODS % 110}, args), ({"a.yaml": PODS % 58}, args))
    assert "-      maxPods: 110\n+      maxPods: 58\n" in report
    assert "spec.kubelet.config.maxPods: 110 -> 58" in report
    output(*args, "--golden", "expected", "--update", cwd=tmp_path)
    assert (tmp_path / "expected").read_bytes() == output(*args, cwd=tmp_path)
    output(*args, "--golden", "expected", cwd=tmp_path)


def test_a_missing_file_names_update(tmp_path):
    write(tmp_path, {"a.sh": "#!/bin/sh\n"})
    done = run("--post", "a.sh", "--golden", "expected", cwd=tmp_path)
    assert done.returncode == 3 and "--update" in done.stderr
    assert not (tmp_path / "expected").exists()


@pytest.mark.parametrize("damage, says", [
    (lambda data: data.replace(b"\r\n", b"\n"), ".gitattributes"),
    (base64.b64encode, "only the base64"),
    (lambda data: b"\x1f\x8b" + data, "cannot be read"),
    (lambda data: b"", "added"),
])
def test_a_damaged_file_is_a_mismatch(tmp_path, damage, says):
    write(tmp_path, {"a.sh": "#!/bin/sh\n"})
    write(tmp_path, {"expected": damage(output("--post", "a.sh", cwd=tmp_path))})
    done = run("--post", "a.sh", "--golden", "expected", cwd=tmp_path)
    assert done.returncode == 4 and says in done.stdout.decode() + done.stderr


@pytest.mark.parametrize("packing", [[], ["--gzip", "--base64"], ["--gzip=parts"]])
def test_a_changed_value_shows_its_placeholder(tmp_path, packing):
    args = ["--post", "a.sh", *packing]
    report = mismatch(tmp_path, ({"a.sh": SCRIPT}, args + token(OLD)), ({}, args + token(NEW)))
    assert "-register --token (hidden)\n+register --token <ud:token>\n echo done\n" in report


def test_a_part_without_values_shows_in_full_beside_one_with(tmp_path):
    args = ["--pre", "a.yaml", "--post", "a.sh"]
    report = mismatch(tmp_path, ({"a.sh": SCRIPT, "a.yaml": PODS % 110}, args + token(OLD)),
                      ({"a.yaml": PODS % 58}, args + token(NEW)))
    assert "-      maxPods: 110\n" in report and "maxPods: 110 -> 58" in report


def test_an_unchanged_value_is_hidden_in_the_context(tmp_path):
    args = ["--post", "a.sh", *token(OLD)]
    report = mismatch(tmp_path, ({"a.sh": SCRIPT}, args),
                      ({"a.sh": SCRIPT.replace("done", "finished")}, args))
    assert " register --token <ud:token>\n-echo (hidden)\n+echo finished\n" in report


NAME = NODE_CONFIG + "spec:\n  kubelet:\n    config:\n      providerID: %s\n"
TWO = ["--post", "a.sh", "--post", "b.sh"]
FILE = "#cloud-config\nwrite_files:\n- path: /etc/a\n  content: |\n    one\n    key=%s\n"
HERE = "#!/bin/sh\ncat <<'END'\n<ud:token>\nEND\n"
BOTTLEROCKET = ["--target", "bottlerocket", "--pre", "a.toml"]
TOML = '[settings]\nmotd = "%s"\n[settings.kubernetes]\nmax-pods = %d\n'
TALOS = "version: v1alpha1\nmachine:\n  type: worker\n  token: %s\ncluster: {}\n"
DEFERRED = ["--post-value", "body", "--type", "text/x-shellscript", "--set"]

HIDING = {
    "removed part": (({"a.sh": SCRIPT, "b.sh": "#!/bin/sh\nx <ud:b>\n"},
                      [*TWO, *token(OLD), "--set", "b=other"]),
                     ({}, ["--post", "b.sh", "--set", "b=other"]), "removed"),
    "value moved to another part": (
        ({"a.sh": SCRIPT, "b.sh": "#!/bin/sh\nsleep 1\n"}, TWO + token(OLD)),
        ({"a.sh": SCRIPT.replace("<ud:token>", "none"),
          "b.sh": "#!/bin/sh\nsleep 1\nx <ud:token>\n"}, TWO + token(NEW)), "+x <ud:token>"),
    "value dropped from one of two parts": (
        ({"a.sh": SCRIPT, "b.sh": "#!/bin/sh\nsleep 1\nx <ud:token>\n"}, TWO + token(OLD)),
        ({"b.sh": "#!/bin/sh\nsleep 1\n"}, TWO + token(NEW)), "-x '(hidden)'"),
    "placeholder dropped": (({"a.sh": SCRIPT}, ["--post", "a.sh", *token(OLD)]),
                            ({"a.sh": "#!/bin/sh\necho start\n"}, ["--post", "a.sh", *token(NEW)]),
                            "-(hidden)"),
    "parts swapped and rewritten": (
        ({"a.sh": f"#!/bin/sh\n{OLD}\n", "b.sh": "#!/bin/sh\none\n"},
         ["--post", "a.sh", "--sensitive", "--post", "b.sh"]),
        ({"a.sh": f"#!/bin/sh\n{NEW}\n", "b.sh": "#!/bin/sh\ntwo\n"},
         ["--post", "b.sh", "--post", "a.sh", "--sensitive"]), "+two"),
    "lines of a value": (({"a.sh": HERE}, ["--post", "a.sh", *token(f"a\nEND2\n{OLD}\nb")]),
                         ({}, ["--post", "a.sh", *token(f"a\n{NEW}")]), "<ud:token>"),
    "base64 filter": (({"a.sh": SCRIPT.replace("token>", "token|base64>")},
                       ["--post", "a.sh", *token(OLD)]),
                      ({}, ["--post", "a.sh", *token(NEW)]), "<ud:token|base64>"),
    "deferred part": (({}, [*DEFERRED, f"body=#!/bin/sh\n{OLD}\n"]),
                      ({}, [*DEFERRED, f"body=#!/bin/sh\n{NEW}\n"]), "@@ -2 +2 @@\n"),
    "overridden value uncovered": (
        ({"a.yaml": NAME % "<ud:token>", "b.yaml": NAME % "fixed"},
         ["--pre", "a.yaml", "--post", "b.yaml", *token(OLD)]),
        ({"b.yaml": NODE_CONFIG}, ["--pre", "a.yaml", "--post", "b.yaml", *token(NEW)]),
        "merged NodeConfig: changed; hidden"),
    "optional entry removed": (
        ({"a.yaml": NAME % "<ud:token|optional>" + "      maxPods: 9\n"},
         ["--pre", "a.yaml", *token(OLD)]), ({}, ["--pre", "a.yaml"]), "-(hidden)"),
    "block scalar": (({"a.yaml": FILE % "<ud:token>"}, ["--pre", "a.yaml", *token(OLD)]),
                     ({}, ["--pre", "a.yaml", *token(NEW + "\u2713")]), "key=<ud:token>"),
    "cluster input": (({}, ["--cluster-name", "<ud:token>", *token(OLD)]),
                      ({}, ["--cluster-name", "<ud:token>", *token(NEW)]), "-    name: (hidden)"),
    "bottlerocket": (({"a.toml": TOML % ("<ud:token>", 10)}, BOTTLEROCKET + token(OLD)),
                     ({"a.toml": TOML % ("<ud:token>", 20)}, BOTTLEROCKET + token(NEW)),
                     "+max-pods = 20"),
    "windows": (({"a.ps1": "Write-Host hi\nJoin-It <ud:token>\n"},
                 ["--target", "windows", "--pre", "a.ps1", *token(OLD)]),
                ({}, ["--target", "windows", "--pre", "a.ps1", *token(NEW)]),
                "+Join-It <ud:token>"),
    "talos": (({"a.yaml": TALOS % OLD}, ["--target", "talos", "--pre", "a.yaml"]),
              ({"a.yaml": TALOS % NEW}, ["--target", "talos", "--pre", "a.yaml"]), "@@ -4 +4 @@"),
}


@pytest.mark.parametrize("name", HIDING)
def test_no_value_shows(tmp_path, name):
    before, after, shown = HIDING[name]
    assert shown in mismatch(tmp_path, before, after)


def test_no_value_shows_after_random_edits(tmp_path):
    rng = random.Random(5)
    lines = ["echo one", "echo two", "sleep 3", "", "set -e", "cd /srv", "touch ready"]

    def layout(parts, value):
        manifest = {"version": 1, "post": [{"content": "\n".join(["#!/bin/sh", *part, ""])}
                                           for part in parts]}
        return {"m.json": json.dumps(manifest)}, ["-f", "m.json", *token(value)]

    for _ in range(25):
        parts = [rng.sample(lines, 3) for _ in range(3)]
        taker = rng.choice(["echo <ud:token>", "cd '<ud:token>'", "x=<ud:token|base64>"])
        parts[0].insert(rng.randrange(4), taker)
        before = layout(parts, OLD)
        parts = [[rng.choice(lines) if line != taker and rng.random() < 0.4 else line
                  for line in part] for part in parts]
        rng.shuffle(parts)
        mismatch(tmp_path, before, layout(parts, NEW))


def test_groups_have_a_file_each(tmp_path):
    def manifest(value):
        return json.dumps({"version": 1, "post": [{"content": SCRIPT}], "groups": {
            "a": {"values": {"token": "same"}}, "b": {"values": {"token": value}}}})

    write(tmp_path, {"m.json": manifest(OLD)})
    output("-f", "m.json", "--golden", "expected", "--update", cwd=tmp_path)
    assert sorted(path.name for path in (tmp_path / "expected").iterdir()) == ["a", "b"]
    write(tmp_path, {"m.json": manifest(NEW)})
    done = run("-f", "m.json", "--golden", "expected", cwd=tmp_path)
    report = done.stdout.decode() + done.stderr
    assert done.returncode == 4 and "expected/b" in report and "expected/a" not in report
    assert OLD not in report and NEW not in report
    output("-f", "m.json", "--group", "a", "--golden", "expected/a", cwd=tmp_path)


@pytest.mark.parametrize("target, old, new", [
    ("windows", "Set-Thing -Token <ud:t>\n$k = '<ud:t>'\n<ud:t|raw>\n", "Other-Thing <ud:t>\n$k = 1\n"),
    ("bottlerocket", "[settings.kubernetes.node-labels]\na = '<ud:t>'\nb = '<ud:t>'\n",
     "[settings.kubernetes.node-labels]\na = 'fixed'\nc = '<ud:t>'\n"),
])
def test_a_merged_document_hides_old_lines_that_the_layout_has_lost(tmp_path, target, old, new):
    line = [f"--target={target}", "--post=part"]
    report = mismatch(tmp_path, ({"part": old}, [*line, f"--set=t={OLD}"]),
                      ({"part": new}, [*line, f"--set=t={NEW}"]))
    assert "(hidden)" in report and "s3cret" not in report
