"""NodeConfig through the command: single parts, placeholders, the merge, and rules across parts."""

import json
import tomllib

import pytest

import node_config_cases as cases
from documents import HEAD, mime, part
from support import NODE_CONFIG, fields, findings, run, write

CLUSTER = (f"cluster: {{name: a, apiServerEndpoint: 'https://a', certificateAuthority: {cases.CA},"
           " cidr: 10.0.0.0/16}")


def spec(text):
    return f"{NODE_CONFIG}spec: {{{text}}}\n"


def config(text):
    return spec(f"kubelet: {{config: {{{text}}}}}")


def flags(text):
    return spec(f"kubelet: {{flags: {json.dumps(text.split(';'))}}}")


def expression(text):
    return spec(f"kubelet: {{maxPodsExpression: {json.dumps(text)}}}")


def containerd(text):
    return spec(f"containerd: {{config: {json.dumps(text)}}}")


def summary(found):
    return ", ".join(sorted(f"{f['severity'][0].upper()} {f['code']}" for f in found))


def check_each(folder, texts):
    """The findings of each text as a part of its own, from one run."""
    names = [f"{number}.yaml" for number in range(len(texts))]
    write(folder, dict(zip(names, texts)))
    found = json.loads(run("check", "--json", *names, cwd=folder).stdout)["findings"]
    assert all(f["help"] and f["file"] in names for f in found)
    return [[f for f in found if f["file"] == name] for name in names]


def layout(folder, texts):
    """The flags of a layout with these NodeConfig parts."""
    write(folder, {f"{number}.yaml": text for number, text in enumerate(texts)})
    return [flag for number in range(len(texts))
            for flag in (f"--node-config={folder}/{number}.yaml", "--type=application/node.eks.aws")]


def plan(folder, texts, *more):
    return summary(json.loads(run("plan", "--json", *layout(folder, texts), *more).stdout)["findings"])


def merged(folder, *texts):
    done = run("explain", "--json", *layout(folder, texts))
    return json.loads(done.stdout)["node_config"]["spec"]


@pytest.mark.parametrize("table, wrap", [
    (cases.CONFIG, config), (cases.FLAGS, flags), (cases.EXPRESSION, expression),
    (cases.CONTAINERD, containerd), (cases.SPEC, spec), (cases.WHOLE, str),
], ids=["config", "flags", "expression", "containerd", "spec", "whole"])
def test_each_part_gets_exactly_its_findings(tmp_path, table, wrap):
    wanted = {text: outcome for outcome, texts in table.items() for text in texts}
    got = dict(zip(wanted, map(summary, check_each(tmp_path, [wrap(text) for text in wanted]))))
    assert {text: got[text] for text in wanted if got[text] != wanted[text]} == {}


def test_a_finding_inside_a_text_points_at_its_own_line_and_column(tmp_path):
    text = NODE_CONFIG + """spec:
  kubelet:
    flags:
      - >-
        --v=2
        --node-labels="a=b,c=d/e"
    maxPodsExpression: |
      max_pods > 110
        ? 110 : maxpods
  containerd:
    config: |
      [debug]
      level = debug
"""
    (found,) = check_each(tmp_path, [text])
    assert [(f["line"], f["column"]) for f in found] == [(8, 30), (11, 17), (15, 15)]


@pytest.mark.parametrize("text, outcome", [
    (flags("--node-label=a=<ud:x>"), "E unknown-flag"),
    (flags("--node-labels=a=<ud:x>,kubernetes.io/role=<ud:x>"), "E restricted-label"),
    (flags("--register-with-taints=a=<ud:x>:NO_SCHEDULE"), "E unknown-value"),
    (flags("--node-labels=<ud:x>,<ud:x>=a;--register-with-taints=<ud:x>,a=<ud:x>,a:<ud:x>;"
           "--max-pods <ud:x>;--fail-swap-on=<ud:x>;--kube-reserved=<ud:x>,cpu=<ud:x>m;"
           "--feature-gates=<ud:x>,MemoryQoS=<ud:x>;--cluster-dns=<ud:x>;<ud:x> 1;--<ud:x>=1"), ""),
    (config("maxPods: <ud:x>"), "E wrong-type"),
    (config("syncFrequency: <ud:x|int>"), "E wrong-type"),
    (config("imageGCHighThresholdPercent: 70, imageGCLowThresholdPercent: <ud:x|int>,"
            " syncFrequency: <ud:x>s, evictionSoft: {memory.available: <ud:x>},"
            " evictionSoftGracePeriod: <ud:y|json>"), ""),
    (expression("maxPods - <ud:x>"), "E bad-expression"),
    (expression("(max_<ud:x>"), ""),
    (expression("0<ud:x>"), ""),
    (containerd("a = <ud:x>"), ""),
    (containerd("a = [\n<ud:x>\n]"), ""),
    (containerd("a = {\n<ud:x>\n}"), ""),
    (containerd("[a.<ud:x>]\n<ud:x>"), ""),
    (containerd('root = "<ud:x>"\nb = c'), "E syntax"),
    (spec("cluster: {apiServerEndpoint: 'api.<ud:x>'}"), "E bad-format, W incomplete-cluster"),
])
def test_plan_judges_only_what_is_known(tmp_path, text, outcome):
    assert plan(tmp_path, [text]) == outcome


@pytest.mark.parametrize("text, value", [
    (flags("<ud:x>"), "--hunter2"), (flags("--node-labels=<ud:x>"), "hunter2.k8s.io/a"),
    (flags("--register-with-taints=<ud:x>"), "hunter2!=hunter2!:hunter2"),
    (flags("--kube-reserved=<ud:x>"), "hunter2=1"), (expression("1 + <ud:x>"), "hunter2"),
    (containerd("[plugins.<ud:x>]"), "hunter2"),
])
def test_a_value_is_checked_once_filled_and_never_shown(tmp_path, text, value):
    done = run(*layout(tmp_path, [text]), "--strict", f"--set=x={value}")
    assert done.returncode == 1 and 'with the value "x"' in done.stderr
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize("via, texts, outcome", [
    (None, [config("maxPods: 1")], ""),
    (None, [spec("cluster: {name: a}")], "W incomplete-cluster"),
    ("self", [spec("cluster: {name: a}")], "E incomplete-cluster"),
    ("self", [config("maxPods: 1")], "E incomplete-cluster"),
    ("self", [spec(CLUSTER), spec("cluster: {name: '', certificateAuthority: ''}")], ""),
    ("self", [spec(CLUSTER.replace(cases.CA, "''"))], "W not-a-certificate"),
    ("self", [config("maxPods: 1"), spec(CLUSTER.replace(cases.CA, "''"))], "E incomplete-cluster"),
    ("self", [spec(CLUSTER.replace("name: a", "name: 1"))], "E wrong-type"),
    ("self", [spec("cluster: <ud:x|json>")], ""),
    ("self", [spec(CLUSTER), spec("cluster: {enableOutpost: true}")], "E incomplete-cluster"),
    ("self", [spec(CLUSTER), spec("cluster: {enableOutpost: true}"), spec("cluster: {id: a}")], ""),
    ("eks-managed", [spec("cluster: {name: a}")], "W overridden-setting"),
    ("karpenter", [flags("--register-with-taints=a:NoSchedule")], "W replaced-setting"),
    ("karpenter", [config("imageGCHighThresholdPercent: 70")], "W conflicting-fields"),
])
def test_the_launcher_decides_what_the_cluster_needs(tmp_path, via, texts, outcome):
    assert plan(tmp_path, texts, *(["--via", via] if via else [])) == outcome


def test_a_node_of_ones_own_needs_a_node_config_unless_one_is_deferred(tmp_path):
    write(tmp_path, {"a.sh": "#!/bin/sh\n"})
    script = ("plan", "--via=self", "--post=a.sh")
    assert [f[:2] for f in findings(*script, cwd=tmp_path)] == [("error", "incomplete-cluster")]
    assert not findings(*script, "--node-config-value=x", "--type=application/node.eks.aws",
                        cwd=tmp_path)


@pytest.mark.parametrize("half, outcome, cure", [
    (config("imageGCHighThresholdPercent: 80"), "E", flags("--image-gc-low-threshold=50")),
    (flags("--image-gc-low-threshold=85"), "E", config("imageGCHighThresholdPercent: 90")),
    (config("imageMaximumGCAge: 1m"), "E", config("imageMinimumGCAge: 30s")),
    (config("reservedSystemCPUs: 0-1"), "E",
     config("kubeReservedCgroup: '', systemReservedCgroup: ''")),
    (config("evictionSoft: {memory.available: 1Gi}"), "E",
     config("evictionSoftGracePeriod: {memory.available: 1m}")),
    (config("featureGates: {RotateKubeletServerCertificate: false}"), "E",
     config("serverTLSBootstrap: false")),
    (config("cgroupsPerQOS: false"), "E", config("enforceNodeAllocatable: [none]")),
    (config("enableSystemLogQuery: true"), "W", config("featureGates: {NodeLogQuery: true}")),
    (config("shutdownGracePeriod: 20s"), "W", config("shutdownGracePeriodCriticalPods: 5s")),
    (config("shutdownGracePeriodByPodPriority: [{priority: 0}]"), "W",
     config("shutdownGracePeriod: 0s, shutdownGracePeriodCriticalPods: 0s")),
    (config("cpuCFSQuotaPeriod: 10ms"), "W", flags("--feature-gates=CustomCPUCFSQuotaPeriod=1")),
])
def test_a_conflict_with_a_default_shows_only_once_merged(tmp_path, half, outcome, cure):
    assert check_each(tmp_path, [half]) == [[]]
    assert plan(tmp_path, [half]) == f"{outcome} conflicting-fields"
    assert plan(tmp_path, [half, cure]) == ""


@pytest.mark.parametrize("half, cure", [
    (f"[{cases.IMAGES}.registry.mirrors.a]", containerd(f"[{cases.IMAGES}]\nregistry.config_path = ''")),
    (f"[{cases.RUNTIME}.cni]\nbin_dirs = ['/a']", containerd(f"[{cases.RUNTIME}.cni]\nbin_dir = ''")),
    (f"[{cases.IMAGES}]\nsnapshotter = 'soci'", spec("featureGates: {FastImagePull: true}")),
    (f"[{cases.RUNTIME}.containerd]\ndefault_runtime_name = 'a'",
     containerd(f"[{cases.RUNTIME}.containerd.runtimes.a]")),
    (f"[{cases.CRI}.containerd.runtimes.a]\nprivileged_without_host_devices_all_devices_allowed = true",
     containerd(f"[{cases.CRI}.containerd.runtimes.a]\nprivileged_without_host_devices = true")),
])
def test_what_stops_the_cri_plugin_is_an_error_unless_something_may_cure_it(tmp_path, half, cure):
    assert plan(tmp_path, [containerd(half)]) == "E conflicting-fields"
    assert plan(tmp_path, [containerd(half), cure]) == ""
    assert plan(tmp_path, [containerd("imports = ['/a.toml']\n" + half)]) == "W conflicting-fields"
    write(tmp_path, {"a.sh": "#!/bin/sh\ncp /a.toml /etc/containerd/conf.d/\n"})
    assert plan(tmp_path, [containerd(half)], f"--post={tmp_path}/a.sh") == "W conflicting-fields"


def test_a_comment_selects_containerds_version_only_until_texts_are_merged(tmp_path):
    old = containerd(f"# {cases.IMAGES}\n[{cases.CRI}]\nenable_cdi = true")
    assert plan(tmp_path, [old]) == "W containerd-version"
    assert plan(tmp_path, [old, containerd("oom_score = 1")]) == ""


def test_a_float_key_is_spelt_as_go_spells_it(tmp_path):
    keys = {"1.0": "1", "1e3": "1000", "1.10": "1.1", "2.5": "2.5", "1234567.0": "1.234567e+06",
            "0.00001": "1e-05", "3.14159265358": "3.1415927"}
    text = spec("containerd: {baseRuntimeSpec: {annotations: {%s}}}" % ", ".join(f"{k}: a" for k in keys))
    assert list(merged(tmp_path, text)["containerd"]["baseRuntimeSpec"]["annotations"]) == [*keys.values()]
    assert plan(tmp_path, [text]) == ", ".join(["E unquoted-text"] * (len(keys) - 1))


def test_a_hybrid_config_is_named_and_its_shared_fields_are_checked(tmp_path):
    hybrid = "cluster: {name: a, region: eu-west-1}, hybrid: {ssm: {activationId: a}}"
    assert plan(tmp_path, [spec(hybrid)]) == "W hybrid-config"
    assert plan(tmp_path, [spec(hybrid + ", kubelet: {flag: []}")]) == "E unknown-field, W hybrid-config"
    assert plan(tmp_path, [spec(hybrid)], "--via=self") == "E incomplete-cluster, W hybrid-config"
    assert plan(tmp_path, [spec("cluster: {region: eu-west-1}")]) == "E unknown-field"


@pytest.mark.parametrize("url, warned", [
    ("http://me:hunter2@proxy:3128", True), ("me:hunter2@proxy:3128", True),
    ("http://<ud:a>:<ud:b>@proxy", True), ("http://<ud:a>@proxy:3128", False),
    ("http://me@proxy:3128", False), ("http://me:@proxy", False), ("http://proxy:3128/a@b", False),
])
def test_a_password_in_the_environment_gets_one_warning_that_hides_it(tmp_path, url, warned):
    text = spec("instance: {environment: {default: {HTTP_PROXY: '%s', http_proxy: '%s'}}}" % (url, url))
    said = run("plan", *layout(tmp_path, [text])).stderr
    assert said.count("[logged-password]") == warned and "hunter2" not in said


@pytest.mark.parametrize("command, url, count", [
    ("plan", "http://me:hunter2@proxy", 1), ("plan", "<ud:url>", 0), ("--set=url=http://proxy", "<ud:url>", 0),
    ("--set=url=http://me:hunter2@proxy", "<ud:url>", 1), ("--set=url=hunter2", "http://me:<ud:url>@proxy", 1),
])
def test_a_password_in_the_proxy_template_gets_that_warning(tmp_path, command, url, count):
    write(tmp_path, {"m.yaml": f"version: 1\npre: [{{template: proxy, with: {{url: '{url}'}}}}]\n"})
    done = run(command, "-f", "m.yaml", cwd=tmp_path)
    assert done.returncode == 0 and done.stderr.count("[logged-password]") == count
    assert "hunter2" not in done.stderr


def test_a_header_name_with_a_space_does_not_hide_a_part_from_nodeadm():
    for headers in "Made By: me\nContent-Type: %s", "Content-Type: %s\nMade By: me":
        document = mime((headers % "application/node.eks.aws" + "\n\n" + spec(CLUSTER)).encode())
        assert [f[0] for f in findings("check", "--via=self", "-", stdin=document)] == ["warning"]


def test_a_boundary_that_ends_in_a_space_needs_it_on_every_line():
    head = HEAD.replace('"B"', '"B "')
    node = part("application/node.eks.aws", spec(CLUSTER))
    assert findings("check", "-", stdin=mime(node, head=head)) == [("error", "broken-mime", 2)]


def test_empty_user_data_starts_no_node_of_ones_own():
    assert [f[:2] for f in findings("check", "--via=self", "-")] == [("warning", "incomplete-cluster")]
    assert findings("check", "--via=karpenter", "-") == []


def test_the_merge_treats_each_kind_of_field_as_nodeadm_does(tmp_path):
    first = spec(f"""cluster: {{name: a, id: b, enableOutpost: true}},
      featureGates: {{FastImagePull: true}}, kubelet: {{flags: [--v=1], config: {{
      maxPods: 1, clusterDNS: [1.1.1.1], kubeReserved: {{cpu: 1m}}, logging: {{verbosity: 1}}}}}},
      instance: {{network: {{nameservers: [1.1.1.1], domains: [a]}},
      environment: {{a: {{A: a, B: b}}, b: {{A: a}}, c: {{A: a}}}}}}""")
    second = spec(f"""cluster: {{name: '', id: c, enableOutpost: false,
      certificateAuthority: "{cases.CA[:8]}\\n{cases.CA[8:]}"}},
      featureGates: {{FastImagePull: null}}, kubelet: {{flags: [--v=1, null], config: {{
      maxPods: 0, clusterDNS: [], kubeReserved: {{}}, logging: null}}}},
      instance: {{network: {{nameservers: [], domains: [b]}},
      environment: {{a: {{A: null}}, b: null, c: {{}}}}}}""")
    assert merged(tmp_path, first, second) == {
        "cluster": {"name": "a", "certificateAuthority": cases.CA, "enableOutpost": True, "id": "c"},
        "containerd": {},
        "instance": {"localStorage": {}, "network": {"nameservers": ["1.1.1.1"], "domains": ["b"]},
                     "environment": {"a": {"A": "", "B": "b"}, "b": None, "c": {"A": "a"}}},
        "kubelet": {"flags": ["--v=1", "--v=1", ""], "config": {
            "maxPods": 0, "clusterDNS": [], "kubeReserved": {"cpu": "1m"}, "logging": None}},
        "featureGates": {"FastImagePull": False},
    }


def test_one_toml_text_stays_as_written_and_two_are_merged(tmp_path):
    first = "# why\n[a]\nb = 1\nc = [1]\n[[d]]\ne = 1\n"
    assert merged(tmp_path, containerd(first), containerd(""))["containerd"]["config"] == first
    both = merged(tmp_path, containerd(first), containerd("a.c = []\n[[d]]\nf = 2"))
    assert tomllib.loads(both["containerd"]["config"]) == {"a": {"b": 1, "c": []}, "d": [{"f": 2}]}


def test_merging_two_free_documents_rounds_their_integers(tmp_path):
    numbers = [2**53, 2**53 + 1, 2**63 - 1, 2**64 - 1, -(2**62) - 1]
    big, other = (spec(f"containerd: {{baseRuntimeSpec: {{linux: {{{text}}}}}}}")
                  for text in (f"a: {numbers}", "b: 1"))
    assert merged(tmp_path, big)["containerd"]["baseRuntimeSpec"]["linux"]["a"] == numbers
    assert merged(tmp_path, big, other)["containerd"]["baseRuntimeSpec"]["linux"]["a"] == [
        2**53, 2**53, 9223372036854776000, 18446744073709552000, -4611686018427388000]
    assert plan(tmp_path, [big, other]) == ", ".join(["W rounded-integer"] * 4)


def test_the_merge_survives_any_kind_of_value_in_any_field(tmp_path):
    paths = ["cluster", "cluster.name", "cluster.enableOutpost", "featureGates",
             "containerd.config", "containerd.baseRuntimeSpec", "instance.environment",
             "instance.environment.a", "instance.network.domains", "kubelet.flags",
             "kubelet.config", "kubelet.config.featureGates", "kubelet.config.evictionSoft",
             "kubelet.config.enforceNodeAllocatable"]
    values = ["1", "a", "[a, [], {a: 1}, null]", "{a: {a: 1}}", "null", "<ud:x>", "<ud:x|json>"]
    texts = [spec(": {".join(path.split(".")) + f": {value}" + "}" * path.count("."))
             for path in paths for value in values]
    for order in texts, texts[::-1], [text for text in texts if "<ud:" not in text]:
        assert "E wrong-type" in plan(tmp_path, order, "--max-size=0")


def part_with(path, value):
    """A NodeConfig that holds only `value`, at a path such as spec.a[].b.*"""
    for key in reversed(path.replace("[]", ".[]").split(".")):
        value = [value] if key == "[]" else {"Key" if key == "*" else key: value}
    return json.dumps({"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", **value})


@pytest.mark.parametrize("name, prefix", [("nodeconfig", ""), ("kubelet", "spec.kubelet.config.")])
def test_the_tables_hold_every_listed_field_with_its_type(tmp_path, name, prefix):
    samples = {"text": "1s", "bool": True, "integer": 1, "fraction": 0.5, "list": [], "map": {}}
    takes = {"string": "text", "duration": "text", "duration|int64": "text integer", "bool": "bool",
             "int32": "integer", "int64": "integer", "uint32": "integer", "list": "list",
             "number": "integer fraction", "quantity": "text integer fraction", "object": "map",
             "map": "map", "any": " ".join(samples)}
    trials = [(row, kind) for row in fields(name) for kind in samples
              if row["path"] not in ("apiVersion", "kind") or prefix]
    gate = {"spec.featureGates.*": "spec.featureGates.FastImagePull"}
    results = check_each(tmp_path, [
        part_with(prefix + gate.get(row["path"], row["path"]), samples[kind])
        for row, kind in trials])
    for (row, kind), found in zip(trials, results):
        codes = {f["code"] for f in found}
        assert ("wrong-type" not in codes) == (kind in takes[row["type"]].split()), (row, kind)
        assert "unknown-field" not in codes or row["path"].endswith(("*", ".timeAdded")), row


def test_the_kubelet_table_holds_every_listed_choice(tmp_path):
    trials = [(row["path"], word.strip('"'))
              for row in fields("kubelet") if row["type"] == "string" and "|" in row["allowed"]
              for word in row["allowed"].removeprefix("late; ").split(" ")[0].split("|") + ["x"]]
    results = check_each(tmp_path, [part_with(f"spec.kubelet.config.{path}", word)
                                    for path, word in trials])
    for (path, word), found in zip(trials, results):
        assert any(f["code"] == "unknown-value" for f in found) == (word == "x"), (path, word)


def test_a_missing_cluster_input_is_not_reported_in_the_generated_part(tmp_path):
    write(tmp_path, {"m.yaml": "cluster: {name: a}\n"})
    assert run("plan", "-f=m.yaml", cwd=tmp_path).stderr.startswith("m.yaml: warning: no part gives")
