"""explain: the timeline and the provenance. The merges themselves have their own tests."""

import json

import pytest
from support import NODE_CONFIG, output, run, write

KUBELET = NODE_CONFIG + "spec:\n  kubelet:\n    config: {maxPods: %s}\n    flags: [--v=%d]\n"
FILES = {
    "a.yaml": KUBELET % (110, 1), "b.yaml": KUBELET % (58, 2), "a.sh": "#!/bin/sh\necho a\n",
    "hook": "#cloud-boothook\n#!/bin/sh\necho hook\n", "one.cfg": "#cloud-config\nruncmd: [one]\n",
    "two.cfg": "#cloud-config\nruncmd: [two]\n", "late.yaml": KUBELET % ("<ud:pods|int>", 3),
    "a.toml": '[settings]\nmotd = "a"\n', "b.toml": '[settings]\nmotd = "b"\n',
}


@pytest.fixture
def explain(tmp_path):
    write(tmp_path, FILES)
    return lambda *args, **options: json.loads(
        run("explain", "--json", *args, cwd=tmp_path, **options).stdout)


def steps(report):
    return [(step["step"], [item["part"] for item in step["items"]]) for step in report["timeline"]]


def field(report, path, merge="node_config"):
    found, = (entry for entry in report[f"{merge}_fields"] if entry["path"] == path)
    return found["value"], found["parts"], [(e["part"], e["value"]) for e in found["overrides"]]


def test_slots_are_not_a_time(explain, tmp_path):
    layout = ["--pre", "a.sh", "--post", "a.yaml", "--post", "a.sh", "--post", "hook"]
    expected = [("nodeadm-config", [2]), ("boothooks", [4]), ("scripts", [1, 3]),
                ("nodeadm-run", []), ("kubelet", [])]
    assert steps(explain(*layout)) == expected
    finished = output(*layout, "--gzip", "--base64", cwd=tmp_path)
    assert steps(explain("-", stdin=finished)) == expected


def test_each_field_names_its_part_and_what_it_overrode(explain):
    report = explain("--pre", "a.yaml", "--post", "b.yaml")
    assert field(report, "spec.kubelet.config.maxPods") == (58, [2], [(1, 110)])
    assert field(report, "spec.kubelet.flags[0]") == ("--v=1", [1], [])
    assert field(report, "spec.kubelet.flags[1]") == ("--v=2", [2], [])


def test_a_replaced_cloud_config_list_is_shown(explain):
    report = explain("--target", "cloud-init", "--pre", "one.cfg", "--post", "two.cfg")
    assert report["node_config"] is None and report["cloud_config"] == {"runcmd": ["two"]}
    assert field(report, "runcmd", "cloud_config") == (["two"], [], [(1, ["one"])])


def test_an_appended_list_overrides_nothing(explain):
    report = explain("--pre", "one.cfg", "--post", "two.cfg",
                     "--merge-type", "list(append)+dict(no_replace,recurse_list)")
    assert [(entry["parts"], entry["overrides"]) for entry in report["cloud_config_fields"]] == [
        ([1], []), ([2], [])]


def test_a_service_adds_its_part_on_its_own_side(explain):
    assert steps(explain("--pre", "a.yaml", "--via", "eks-managed"))[0][1] == [None, 1]
    assert steps(explain("--pre", "a.yaml", "--via", "karpenter"))[0][1] == [1, None]
    assert explain("--pre", "a.yaml")["service"] is None


def test_names_order_scripts_except_via_karpenter(explain):
    layout = ["--pre", "a.sh", "--name", "z", "--post", "a.sh", "--name", "a"]
    assert [script["part"] for script in explain(*layout)["scripts"]] == [2, 1]
    layout += ["--via", "karpenter"]
    assert [script["part"] for script in explain(*layout)["scripts"]] == [1, 2]


def test_an_overwritten_script_is_unused(explain):
    assert explain("--pre", "a.sh", "--name", "x", "--post", "a.sh", "--name", "x")[
        "unused_parts"] == [1]


def test_placeholders_stand_until_given(explain):
    path = "spec.kubelet.config.maxPods"
    assert field(explain("--pre", "late.yaml"), path) == ("<ud:pods|int>", [1], [])
    assert field(explain("--pre", "late.yaml", "--set", "pods=7"), path) == (7, [1], [])


def test_each_group_is_explained(explain, tmp_path):
    write(tmp_path, {"m.yaml": "version: 1\npre: [{file: late.yaml}]\n"
                               "groups: {a: {values: {pods: 1}}, b: {values: {pods: 2}}}\n"})
    groups = explain("-f", "m.yaml")["groups"]
    assert {name: field(group, "spec.kubelet.config.maxPods")[0]
            for name, group in groups.items()} == {"a": 1, "b": 2}
    assert field(explain("-f", "m.yaml", "--group", "b"), "spec.kubelet.config.maxPods")[0] == 2


def test_a_target_that_merges_shows_its_document(explain, tmp_path):
    layout = ["--target", "bottlerocket", "--pre", "a.toml", "--post", "b.toml"]
    assert explain(*layout)["document"].encode() == output(*layout, cwd=tmp_path)


def test_mistakes_are_reported_and_the_rest_explained(tmp_path):
    done = run("explain", "-", stdin=(KUBELET % (9, 1) + "  clutser: {}\n").encode())
    assert done.returncode == 1 and "[unknown-field]" in done.stderr
    assert b"spec.kubelet.config.maxPods: 9" in done.stdout


def test_a_node_config_that_does_not_parse_ends_the_boot(explain, tmp_path):
    write(tmp_path, {"bad.yaml": NODE_CONFIG + "spec: [\n"})
    assert steps(explain("--pre", "a.yaml", "--post", "bad.yaml"))[-1] == ("no-kubelet", [])


def test_a_report_without_one_of_its_parts_says_so(tmp_path):
    done = run("explain", "--pre", "absent.sh", cwd=tmp_path)
    assert done.returncode == 3 and b"incomplete" in done.stdout


@pytest.mark.parametrize("target", ["al2023", "al2", "bottlerocket", "windows", "oke", "talos",
                                    "cloud-init"])
def test_every_target_explains_parts_that_it_cannot_use(explain, tmp_path, target):
    write(tmp_path, {"bad.yaml": NODE_CONFIG + "spec: [\n", "bad.cfg": "#cloud-config\n- a\n"})
    assert explain("--target", target, "--pre", "a.sh", "--pre", "bad.yaml", "--pre", "bad.cfg",
                   "--post-value", "v", "--type", "text/x-shellscript")["findings"]
