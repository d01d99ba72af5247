"""User data in Kubernetes objects, eksctl configs and the output of the AWS CLI."""

import base64
import gzip
import json
import textwrap

import pytest
import yaml
from support import NODE_CONFIG, findings, output, run, write

TYPO = NODE_CONFIG + "spec:\n  kubelet:\n    config:\n      maxPod: 58\n"
RIGHT = TYPO.replace("maxPod", "eventBurst")
SCRIPT = "#!/bin/bash\necho hello\n"


def node_class(text, name="gpu", spec="amiSelectorTerms: [alias: al2023@latest]"):
    """The user data starts on line 8."""
    return (f"apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata:\n  name: {name}\n"
            f"spec:\n  {spec}\n  userData: |\n{textwrap.indent(text, '    ')}")


def check(text, *flags):
    data = text if isinstance(text, bytes) else text.encode()
    return json.loads(run("check", "--json", *flags, "-", stdin=data).stdout)


def found(text, *flags):
    return [(f["severity"], f["code"], f["line"]) for f in check(text, *flags)["findings"]]


def addresses(text, *flags):
    return [document["address"] for document in check(text, *flags)["documents"]]


def b64(text):
    return base64.b64encode(text if isinstance(text, bytes) else text.encode()).decode()


@pytest.mark.parametrize("save", [
    str.encode, lambda text: text.encode("utf-8-sig"), lambda text: text.encode("utf-16"),
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.replace("\n", "\r").encode()])
def test_a_finding_has_the_hosts_place_and_the_address(save):
    answer = check(save(node_class(TYPO)))
    [finding] = answer["findings"]
    assert [finding[key] for key in ("code", "line", "column", "address")] == [
        "unknown-field", 13, 11, "EC2NodeClass/gpu"]
    assert answer["documents"] == [{"address": "EC2NodeClass/gpu", "file": "<stdin>", "line": 7,
                                    "target": "al2023", "via": "karpenter", "known": True}]


def test_no_line_of_a_host_is_quoted():
    done = run("check", "-", stdin=node_class(TYPO.replace("58", "hunter2")).encode())
    assert "maxPod" in done.stderr and "hunter2" not in done.stderr


def test_lists_and_json_are_read():
    items = [yaml.safe_load(node_class(TYPO, name)) for name in "ab"]
    listed = {"apiVersion": "v1", "items": items, "kind": "List"}
    for text in yaml.safe_dump(listed), json.dumps(listed, indent=4):
        assert addresses(text) == ["EC2NodeClass/a", "EC2NodeClass/b"]
        assert [code for _, code, _ in found(text)] == ["unknown-field"] * 2


def test_other_objects_hold_no_user_data():
    other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n" + textwrap.indent(TYPO, "    ")
    assert output("check", "-", stdin=other.encode()).startswith(b"0 documents")
    assert findings("inspect", "-", stdin=other.encode()) == [("error", "no-user-data", 0)]


def test_a_script_that_applies_an_object_is_no_host():
    assert addresses(f"#!/bin/bash\nkubectl apply -f - <<EOF\n{node_class(TYPO)}EOF\n") == [None]


@pytest.mark.parametrize("spec, target, via", [
    ("amiFamily: AL2", "al2", "karpenter"), ("amiFamily: Ubuntu", "cloud-init", None),
    ("amiFamily: Custom", "cloud-init", "self"), ("role: a", "al2023", "karpenter")])
def test_the_family_tells_the_readers(spec, target, via):
    answer = check(node_class(SCRIPT, spec=spec), "--allow=end-of-life")
    assert [(d["target"], d["via"]) for d in answer["documents"]] == [(target, via)]
    assert answer["findings"] == []


def test_a_finding_that_depends_on_a_guess_is_a_warning():
    call = "#!/bin/bash\n/etc/eks/bootstrap.sh\n"
    unsure = node_class(call, spec="amiFamily: Custom")
    assert {severity for severity, _, _ in found(unsure)} == {"warning"}
    assert "error" in {severity for severity, _, _ in found(unsure, "--target=al2", "--via=self")}
    assert found(node_class(TYPO, spec="amiFamily: Custom")).count(("error", "unknown-field", 13)) == 1


def test_the_classes_kubelet_wins():
    text = node_class(TYPO.replace("maxPod", "podsPerCore"), spec="amiFamily: AL2023\n  kubelet: {podsPerCore: 2}")
    assert found(text) == [("warning", "overridden-setting", 14)]


def test_base64_in_a_class_is_encoded_twice():
    assert [code for _, code, _ in found(node_class(b64(SCRIPT) + "\n"))] == ["double-encoding"]


@pytest.mark.parametrize("text, family", [
    (NODE_CONFIG + "spec:\n  kubelet:\n    config:\n      eventBurst: ${N}\n      ${KEY}: 1\n", "AL2023"),
    (NODE_CONFIG + "spec:\n  kubelet:\n    flags:\n${FLAGS}\n    config:\n      eventBurst: 5\n${MORE}\n", "AL2023"),
    ('[settings.kubernetes]\nkube-api-qps = ${QPS}\n${MORE}\n[settings.kernel.sysctl]\n"${KEY}" = "1"\n', "Bottlerocket"),
    ('MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="${B}"\n\n--${B}\n'
     "Content-Type: ${TYPE}\n\n#!/bin/sh\n${MORE}\n", "AL2023"),
])
def test_expressions_are_not_judged(text, family):
    assert found(node_class(text, spec=f"amiFamily: {family}")) == []


def test_what_stands_between_expressions_is_judged():
    toml = '[settings.kubernetes]\nkube-api-qps = ${QPS}\n${MORE}\nkube-api-burst = "many"\n'
    assert found(node_class(toml, spec="amiFamily: Bottlerocket")) == [("error", "wrong-type", 11)]


def test_a_helm_template_is_read_as_far_as_it_goes():
    chart = ("{{- if .Values.on }}\n" + node_class(TYPO, "{{ .Values.name }}") +
             "{{- if .Values.gpu }}\n          cpuManagerPolicy: static\n{{- else }}\n"
             "          cpuManagerPolicy: none\n{{- end }}\n{{- end }}\n")
    assert found(chart) == [("warning", "unrendered-template", 0), ("error", "unknown-field", 14)]


@pytest.mark.parametrize("text, code", [
    (node_class(TYPO) + " a: [\n", "syntax"), (f"```yaml\n{node_class(TYPO)}```\n", "syntax"),
    (node_class(TYPO) + "  a: " + "[" * 200 + "]" * 200, "limit"),
    (node_class("").replace("|", "\n    kind: a"), "wrong-type"),
    ("apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nnodeGroups: [\n", "syntax")])
def test_a_broken_host_gets_one_finding(text, code):
    assert [finding[:2] for finding in found(text)] == [("error", code)]


STREAM = f"{node_class(TYPO, 'a')}---\n{node_class(SCRIPT, 'b')}".encode()


def test_select_picks_by_name_or_address():
    for name in "b", "EC2NodeClass/b":
        assert addresses(STREAM, "--select", name) == ["EC2NodeClass/b"]
        assert b"text/x-shellscript" in output("inspect", "--select", name, "-", stdin=STREAM)


@pytest.mark.parametrize("args, code", [
    (["inspect"], "several-documents"), (["explain"], "several-documents"),
    (["inspect", "--select=c"], "no-such-document"), (["check", "--select=c"], "no-such-document")])
def test_the_choices_are_listed(args, code):
    done = run(*args, "-", stdin=STREAM)
    assert done.returncode == 2 and f"[{code}]" in done.stderr
    assert "EC2NodeClass/a\n" in done.stderr and "EC2NodeClass/b\n" in done.stderr


def test_extract_and_diff_take_a_host(tmp_path):
    write(tmp_path, {"old.yaml": STREAM, "new.yaml": STREAM.replace(b"hello", b"${USER}")})
    output("extract", "new.yaml", "--select=b", "--out-dir=out", cwd=tmp_path)
    assert (tmp_path / "out" / "01-script.sh").read_text() == "#!/bin/bash\necho ${USER}\n"
    assert run("diff", "old.yaml", "new.yaml", "--select=a", cwd=tmp_path).returncode == 0
    done = run("diff", "old.yaml", "new.yaml", "--select=b", cwd=tmp_path)
    assert done.returncode == 4 and b"+echo ${USER}" in done.stdout


@pytest.mark.parametrize("first", [
    "# udcompose: allow unknown-field as a newer kubelet has it\n" + node_class(TYPO, "a"),
    node_class(TYPO, "a").replace("|", "| # udcompose: allow syntax, unknown-field"),
    node_class(TYPO + "# udcompose: allow unknown-field\n", "a")])
def test_a_comment_allows_a_code_for_its_document_alone(first):
    assert [f["address"] for f in check(f"{first}---\n{node_class(TYPO, 'b')}")["findings"]] == ["EC2NodeClass/b"]
    assert [f["address"] for f in check(f"{node_class(TYPO, 'b')}---\n{first}")["findings"]] == ["EC2NodeClass/b"]


def test_a_comment_works_in_a_plain_file_and_its_code_is_checked():
    assert found(TYPO + "# udcompose: allow unknown-field\n") == []
    assert found(RIGHT + "# udcompose: allow unknown-feld\n") == [("warning", "unknown-code", 7)]


def test_what_a_plan_marks_sensitive_is_checked_and_not_shown():
    change = {"actions": ["create"], "after": {"user_data": b64(TYPO.replace("58", "hunter2") + "      hunter2: 1\n")},
              "after_sensitive": {"user_data": True}}
    plan = json.dumps({"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [
        {"address": "aws_launch_template.a", "type": "aws_launch_template", "name": "a", "change": change}]})
    for args, code in (["check", "--plan"], "unknown-field"), (["explain"], "sensitive-data"):
        done = run(*args, "-", stdin=plan.encode())
        assert done.returncode == 1 and f"[{code}]" in done.stderr
        assert "hunter2" not in done.stderr + done.stdout.decode()


def cluster(**groups):
    return yaml.safe_dump({"apiVersion": "eksctl.io/v1alpha5", "kind": "ClusterConfig", **groups})


def test_each_family_of_eksctl_has_its_own_document():
    answer = check(cluster(
        managedNodeGroups=[
            {"name": "a", "amiFamily": "AmazonLinux2023", "preBootstrapCommands": ["echo a"],
             "overrideBootstrapCommand": RIGHT},
            {"name": "b", "amiFamily": "Bottlerocket", "bottlerocket": {"settings": {
                "motd": 'say "hi"', "kernel": {"sysctl": {"vm.max_map_count": "262144"}}}}},
            {"name": "none"}],
        nodeGroups=[
            {"name": "c", "amiFamily": "Ubuntu2204", "preBootstrapCommands": ["echo é"]},
            {"name": "d", "amiFamily": "WindowsServer2022CoreContainer", "preBootstrapCommands": ["dir"]}]))
    assert answer["findings"] == []
    assert sorted((d["address"], d["target"], d["via"]) for d in answer["documents"]) == [
        ("managedNodeGroups/a", "al2023", "eks-managed"), ("managedNodeGroups/b", "bottlerocket", "eks-managed"),
        ("nodeGroups/c", "cloud-init", "self"), ("nodeGroups/d", "windows", "self")]


def test_bottlerocket_settings_point_at_their_yaml():
    text = cluster() + textwrap.dedent("""\
        nodeGroups:
          - name: a
            amiFamily: Bottlerocket
            bottlerocket:
              settings:
                host-containers: {admin: {enabled: yes}}
                kubernetes:
                  kube-api-qps: thirty
        """)
    assert [(f["code"], f["line"], f["column"]) for f in check(text)["findings"]] == [("wrong-type", 10, 25)]


def version(name, number, text):
    return {"LaunchTemplateId": f"lt-{name}", "LaunchTemplateName": name, "VersionNumber": number,
            "LaunchTemplateData": {"UserData": b64(text)}}


VERSIONS = [version("a", 1, SCRIPT), version("b", 7, TYPO)]
NAMED = ["LaunchTemplate/a/1", "LaunchTemplate/b/7"]
NUMBERED = ["UserData/1", "UserData/2"]
INSTANCES = ["Instance/i-1", "Instance/i-2"]
ANSWERS = {
    "json": (json.dumps({"LaunchTemplateVersions": VERSIONS}), NAMED),
    "yaml": (yaml.safe_dump({"LaunchTemplateVersions": VERSIONS}), NAMED),
    "yaml-stream": (yaml.safe_dump([{"LaunchTemplateVersions": [one]} for one in VERSIONS]), NAMED),
    "text": ("".join(f"LAUNCHTEMPLATEVERSIONS\t2025-01-01\tarn\tTrue\tlt-0\t{name}\t{number}\n"
                     f"LAUNCHTEMPLATEDATA\tt3.large\t{b64(text)}\nMONITORING\tTrue\n"
                     for name, number, text in (("a", 1, SCRIPT), ("b", 7, TYPO))), NAMED),
    "a query for a list": (json.dumps([b64(SCRIPT), None, b64(TYPO)]), NUMBERED),
    "a query for rows": (yaml.safe_dump([["a", b64(SCRIPT)], ["b", b64(TYPO)]]), NUMBERED),
    "a query with keys": (json.dumps([{"Name": "a", "d": b64(SCRIPT)}, {"Name": "b", "d": b64(TYPO)}]),
                          ["UserData/a", "UserData/b"]),
    "a query as one line": (f"{b64(SCRIPT)}\t{b64(TYPO)}\n", NUMBERED),
    "a query as lines": (f"{b64(SCRIPT)}\r\nNone\r\n{b64(gzip.compress(TYPO.encode()))}\r\n", NUMBERED),
    "a loop over instances": ("".join(
        json.dumps({"InstanceId": f"i-{n}", "UserData": {"Value": b64(text)}}, indent=4) + "\n"
        for n, text in ((1, SCRIPT), (2, TYPO))), INSTANCES),
    "the same as text": (f"i-1\nUSERDATA\t{b64(SCRIPT)}\ni-2\nUSERDATA\t{b64(TYPO)}\n", INSTANCES),
}


@pytest.mark.parametrize("form", ANSWERS)
def test_every_document_of_the_aws_cli_is_checked(form):
    text, expected = ANSWERS[form]
    answer = check(text)
    assert [document["address"] for document in answer["documents"]] == expected
    [finding] = answer["findings"]
    assert finding["severity"] == "error" and finding["line"] == answer["documents"][1]["line"]
    assert finding["message"].startswith(f"{expected[1]}: decoded line 6: ")


def test_an_older_version_is_read_when_it_is_selected():
    text = json.dumps({"LaunchTemplateVersions": [version("a", 2, SCRIPT), version("a", 1, TYPO)]})
    assert [code for _, code, _ in found(text)] == ["several-versions"]
    assert [code for _, code, _ in found(text, "--select=LaunchTemplate/a/1")] == ["unknown-field"]


def test_a_node_class_may_be_json():
    assert [f[:2] for f in found(json.dumps(yaml.safe_load(node_class(TYPO)), indent=1))] == [
        ("error", "unknown-field")]


def test_a_name_in_angle_brackets_stands_for_any_text():
    assert found(node_class(RIGHT.replace("58", "<burst-size>"))) == []


def test_extract_keeps_the_filters_of_a_hosts_own_placeholders(tmp_path):
    write(tmp_path, {"main.tf": 'resource "aws_instance" "a" {\n  user_data = <<-EOT\n'
                                '    #!/bin/sh\n    echo <ud:a|sh> <ud:b> <ud::c> ${var.d}\n  EOT\n}\n'})
    output("extract", "main.tf", "--out-dir=out", cwd=tmp_path)
    assert (tmp_path / "out" / "01-script.sh").read_text() == (
        "#!/bin/sh\necho <ud:a|sh> <ud:b> <ud::c> <ud:var.d|raw>\n")
