"""diff, of two documents and of the plans of real Terraform and OpenTofu."""

import base64
import gzip
import json
import os
import subprocess

import pytest
from support import NODE_CONFIG, run, tool, write

SH = "text/x-shellscript"
PODS = NODE_CONFIG + "spec:\n  kubelet:\n    config:\n      maxPods: %d\n"


def mime(*parts, boundary="B", encode=False):
    """Each part is a script's commands, or (type, text, further header...)."""
    text = f'Content-Type: multipart/mixed; boundary="{boundary}"\nMIME-Version: 1.0\n\n'
    for part in parts:
        kind, body, *headers = (SH, f"#!/bin/sh\n{part}\n") if isinstance(part, str) else part
        if encode:
            headers.append("Content-Transfer-Encoding: base64")
            body = base64.b64encode(body.encode()).decode()
        text += "\n".join([f"--{boundary}", f"Content-Type: {kind}", *headers, "", body, ""])
    return (text + f"--{boundary}--\n").encode()


def diff(folder, before, after, status=4):
    write(folder, {"a": before, "b": after})
    done = run("diff", "--json", "a", "b", cwd=folder)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def changes(report):
    return [(part["change"], part["before"], part["after"]) for part in report["parts"]]


def test_the_same_bytes_on_the_node_are_no_change(tmp_path):
    assert diff(tmp_path, mime("a"), base64.b64encode(mime("a")), status=0)["same_bytes"]


@pytest.mark.parametrize("before, after, expected", [
    ("a b c", "n a b c", [("added", None, 1)]),
    ("a b c", "a c", [("removed", 2, None)]),
    ("a b c", "b c a", [("moved", 1, 3)]),
    ("a b c", "a x c", [("changed", 2, 2)]),
    ("a b c", "b c x", [("removed", 1, None), ("added", None, 3)]),
    ("a b a", "b a", [("removed", 1, None)]),
    ("a b", "", [("removed", 1, None), ("removed", 2, None)]),
])
def test_parts_added_removed_and_moved(tmp_path, before, after, expected):
    report = diff(tmp_path, mime(*before.split()), mime(*after.split()) if after else b"")
    assert changes(report) == expected and not report["same_meaning"]


def test_an_edited_part_is_followed_to_its_new_place(tmp_path):
    report = diff(tmp_path, mime("mount /data\nsleep 1", "b", "c"),
                  mime("b", "c", "mount /data\nsleep 2"))
    assert changes(report) == [("changed", 1, 3)] and report["parts"][0]["moved"]
    assert "-sleep 1\n+sleep 2\n" in report["parts"][0]["diff"]


@pytest.mark.parametrize("before, after, what", [
    (mime("a"), mime("a", boundary="other"), "boundary"),
    (mime("a"), mime("a", encode=True), "encoding"),
    (mime("a"), gzip.compress(mime("a"), mtime=0), "compression"),
    (gzip.compress(mime("a"), mtime=1), gzip.compress(mime("a"), mtime=2), "compression"),
    (b"#!/bin/sh\na\n", mime("a"), "format"),
    (mime("a"), b"X-Note: hi\n" + mime("a"), "headers"),
], ids=range(6))
def test_same_meaning_says_what_differs(tmp_path, before, after, what):
    report = diff(tmp_path, before, after)
    assert report["same_meaning"] and [entry["what"] for entry in report["framing"]] == [what]
    assert b"same meaning, other bytes" in run("diff", "a", "b", cwd=tmp_path).stdout


CONFIG = ("application/node.eks.aws", PODS % 1)


@pytest.mark.parametrize("before, after", [
    (mime("echo \u2713", encode=True), mime("echo \u2713")),
    (mime("a"), gzip.compress(gzip.compress(mime("a")))),
    (mime("a"), mime((SH, "#!/bin/sh\na\n", 'Content-Disposition: attachment; filename="z"'))),
    (mime("a"), mime((SH + "-per-boot", "#!/bin/sh\na\n"))),
    (mime(CONFIG), mime(("text/plain", CONFIG[1]))),
    (mime(CONFIG), mime(CONFIG).removesuffix(b"--B--\n") + b"\n"),
], ids=["non-ascii", "gzip twice", "name", "type", "skipped", "unclosed"])
def test_framing_that_changes_the_boot_is_not_the_same_meaning(tmp_path, before, after):
    assert not diff(tmp_path, before, after)["same_meaning"]


def test_only_what_survives_the_merge_is_a_change_to_it(tmp_path):
    def document(*pods):
        return mime(*(("application/node.eks.aws", PODS % count) for count in pods))

    assert diff(tmp_path, document(1, 2), document(3, 2))["node_config"] == []
    assert diff(tmp_path, document(1, 2), document(2, 1))["node_config"] == [
        {"path": "spec.kubelet.config.maxPods", "before": 2, "after": 1}]


def test_nothing_printed_drives_a_terminal(tmp_path):
    evil = "\x1b]0;x\x07\u202e\x9b"
    config = "#cloud-config\n" + json.dumps({evil: evil, "write_files": [{"path": evil}]})
    write(tmp_path, {"a": mime("a"), "b\x1b": mime(
        (SH, f"#!/bin/sh\n{evil}\n", 'Content-Disposition: attachment; filename="\x1b[2J"'),
        ("text/cloud-config", config), ("x/\x1b", "y"), boundary="\x1b", encode=True)})
    for args in ["diff", "a", "b\x1b"], ["explain", "b\x1b"]:
        done = run(*args, cwd=tmp_path)
        assert done.stdout and not set(done.stdout.decode() + done.stderr) & set(evil) - set("]0;x")


def test_corrupt_data_is_an_error_not_a_difference(tmp_path):
    assert diff(tmp_path, mime("a"), gzip.compress(mime("a"))[:-9], status=1)["findings"]


RESOURCES = """
variable "n" { type = number }
variable "secret" {
  type      = string
  sensitive = true
}
locals { script = "#!/bin/sh\\necho ${var.n}\\n" }
resource "terraform_data" "plain" { input = { user_data = local.script } }
resource "terraform_data" "same" { input = { user_data = "#!/bin/sh\\n" } }
resource "terraform_data" "packed" { input = [{ custom_data = base64gzip(local.script) }] }
resource "terraform_data" "nested" { input = { metadata = { "user-data" = local.script } } }
resource "terraform_data" "karpenter" {
  input = { yaml_body = yamlencode({ spec = { userData = local.script } }) }
}
resource "terraform_data" "hashed" { input = { user_data = sha1(local.script) } }
resource "terraform_data" "secret" { input = { user_data = "#!/bin/sh\\n${var.secret}\\n" } }
resource "terraform_data" "around" { input = sensitive({ user_data = "#!/bin/sh\\nhush${var.n}" }) }
resource "terraform_data" "was_secret" {
  input = { user_data = [sensitive("#!/bin/sh\\nhush"), local.script][var.n - 1] }
}
resource "terraform_data" "source" { triggers_replace = var.n }
resource "terraform_data" "late" { input = { user_data = "# ${terraform_data.source.id}" } }
"""


@pytest.mark.parametrize("name, environment", [
    ("terraform", "current"), ("tofu", "current"), ("terraform", "terraform-1.5")])
def test_a_real_plan(tmp_path, name, environment):
    program = tool(name, environment)

    def terraform(*args):
        return subprocess.run([program, *args], cwd=tmp_path, check=True, capture_output=True,
                              env={**os.environ, "CHECKPOINT_DISABLE": "1"}).stdout

    write(tmp_path, {"main.tf": RESOURCES})
    terraform("apply", "-auto-approve", "-var=n=1", "-var=secret=hush1")
    terraform("plan", "-out=plan", "-var=n=2", "-var=secret=hush2")
    plan = terraform("show", "-json", "plan")
    text = run("diff", "--plan", "-", stdin=plan)
    done = run("diff", "--json", "--plan", "-", stdin=plan)
    assert text.returncode == done.returncode == 4, text.stderr
    assert b"hush" not in text.stdout + done.stdout and "hush" not in text.stderr
    assert text.stdout.count(b"-echo 1\n+echo 2\n") == 4
    found = {change["address"].split(".")[1]: change["state"]
             for change in json.loads(done.stdout)["changes"]
             if change["attribute"].startswith("input")}
    assert found == {"plain": "changed", "packed": "changed", "nested": "changed",
                     "karpenter": "changed", "hashed": "hashed", "secret": "sensitive",
                     "around": "sensitive", "was_secret": "sensitive", "late": "unknown"}
    assert "a saved plan" in run("diff", "--plan", "plan", cwd=tmp_path).stderr
    assert "of a state" in run("diff", "--plan", "-", stdin=terraform("show", "-json")).stderr


def plan_of(**change):
    plan = {"resource_changes": [{"address": "aws_instance.a", "change": change}]}
    done = run("diff", "--json", "--plan", "-", stdin=json.dumps(plan).encode())
    return done.returncode, [(entry["attribute"], entry["state"])
                             for entry in json.loads(done.stdout)["changes"]]


def test_a_plan_that_leaves_user_data_alone_is_no_difference():
    assert plan_of(actions=["update"], before={"user_data": "#!/bin/sh", "ami": "a"},
                   after={"user_data": "#!/bin/sh", "ami": "b"}) == (0, [])


def test_a_computed_twin_of_given_user_data_is_left_out():
    assert plan_of(actions=["create"], before=None, after={"user_data": "#!/bin/sh"},
                   after_unknown={"user_data_base64": True}) == (4, [("user_data", "changed")])


def test_user_data_within_an_unknown_is_unknown():
    assert plan_of(actions=["update"], before={"metadata": {"user_data": "#!/bin/sh"}}, after={},
                   after_unknown={"metadata": True}) == (4, [("metadata.user_data", "unknown")])
