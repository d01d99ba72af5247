"""The talos target, with the real talosctl as the judge."""

import json
import random
import subprocess

import pytest
import yaml
from support import NODE_CONFIG, findings, output, run, tool, write

DELETE = {"$patch": "delete"}
BASE = "version: v1alpha1\nmachine:\n  type: worker\n"
HOSTNAME = "---\napiVersion: v1alpha1\nkind: HostnameConfig\n"


def talosctl(*args, cwd):
    return subprocess.run([tool("talosctl"), *args], cwd=cwd, capture_output=True, text=True,
                          env={"HOME": str(cwd)}, timeout=120)


def layout(folder, *parts):
    names = [f"{n}.yaml" for n in range(len(parts))]
    write(folder, dict(zip(names, parts)))
    return ["--target", "talos", *(f"--pre={name}" for name in names)]


def documents(text):
    return list(yaml.safe_load_all(text))


def some(rng, chance=0.45, **makers):
    return {key: make() for key, make in makers.items() if rng.random() < chance}


def random_config(rng, patch):
    """A config or a patch, from few enough words that they often meet."""
    def pick(*choices):
        return lambda: rng.choice(choices)

    def gone(make, chance=0.06):
        return lambda: dict(DELETE) if patch and rng.random() < chance else make()

    def several(make):
        return lambda: [make() for _ in range(rng.randrange(3))]

    def items(make, field, value):
        return several(lambda: {field: value(), **DELETE} if patch and rng.random() < 0.1
                       else make())

    def fields(**makers):
        return lambda: some(rng, 0.45 if patch else 0.8, **makers)

    word = pick("a", "b", "1.10", "", "two\nlines\n", "é: #")
    truth = pick(True, False)
    number = pick(0, 1, 1500)
    link = pick("eth0", "eth1")
    texts = several(pick("a", "b", "c"))
    label = gone(pick("a", "b", "", 0, 7, False, None))
    labels = gone(fields(x=label, y=label, z=label))
    mixed = pick(1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 1.5, "a", None)
    free = fields(n=gone(mixed), s=gone(word), b=truth, l=texts,
                  m=gone(fields(n=gone(number), l=texts)))

    def vlan():
        return {"vlanId": rng.choice((1, 2)), **some(rng, mtu=number, addresses=texts)}

    def interface():
        key = rng.choice(({"interface": link()}, {"deviceSelector": {"driver": link()}}))
        return {**key, **some(rng, mtu=number, dhcp=truth, addresses=texts, vlans=several(vlan))}

    def plugin():
        return {"name": link(), "configuration": some(rng, n=number, l=texts, s=word)}

    def service():
        def file():
            return {"mountPath": link(), "content": word()}
        return {"kind": "ExtensionServiceConfig", "name": link(),
                **some(rng, configFiles=items(file, "mountPath", link), environment=gone(texts))}

    def rule():
        return {"kind": "NetworkRuleConfig", "name": link(),
                "portSelector": {"protocol": "tcp", **some(rng, ports=several(pick(22, 80)))},
                **some(rng, ingress=several(lambda: {"subnet": rng.choice(("10.0.0.0/8", "::/0"))}))}

    main = {
        "machine": fields(
            token=word, certSANs=gone(texts), nodeLabels=labels, sysctls=labels,
            ca=pick({"crt": "YQ==", "key": "Yg=="}, {"crt": "Yw=="}),
            install=gone(fields(disk=gone(word), wipe=gone(truth))),
            time=gone(fields(servers=texts, bootTimeout=pick("0s", "2m", "90s"))),
            kubelet=fields(extraConfig=gone(free), image=gone(word)),
            registries=fields(mirrors=fields(x=gone(fields(endpoints=texts, overridePath=truth)))),
            network=fields(interfaces=items(interface, "interface", link),
                           kubespan=fields(mtu=number)))(),
        "cluster": fields(
            network=fields(podSubnets=texts, serviceSubnets=gone(texts), dnsDomain=word),
            apiServer=fields(auditPolicy=fields(a=word, b=texts), extraArgs=labels,
                             admissionControl=items(plugin, "name", link)))(),
    }
    if not patch:
        main["version"] = "v1alpha1"
        main["machine"]["type"] = "worker"
    others = [{"apiVersion": "v1alpha1", **make()} for make in (service, rule) if rng.random() < 0.5]
    others = [{key: other[key] for key in ("apiVersion", "kind", "name")} | DELETE
              if patch and rng.random() < 0.15 else other for other in others]
    stream = [main, *others]
    rng.shuffle(stream)
    return yaml.safe_dump_all(stream, sort_keys=False, default_flow_style=rng.choice((None, False)))


def without_blanks(value):
    """talosctl writes some unset fields, and leaves out others that were emptied."""
    if isinstance(value, list):
        return [without_blanks(item) for item in value]
    if isinstance(value, dict):
        inner = {key: without_blanks(item) for key, item in value.items()}
        return {key: item for key, item in inner.items() if item not in ({}, [])}
    return value


def as_talos_holds_it(folder, text):
    write(folder, {"held.yaml": text})
    done = talosctl("machineconfig", "patch", "held.yaml", "-p", "debug: true", cwd=folder)
    assert done.returncode == 0, done.stderr
    return without_blanks(documents(done.stdout))


def compare(folder, parts, view):
    """Whether the patches apply; asserts that both programs give the same answer."""
    ours = run(*layout(folder, *parts), cwd=folder)
    theirs = talosctl("machineconfig", "patch", "0.yaml",
                      *(f"--patch=@{n}.yaml" for n in range(1, len(parts))), cwd=folder)
    # For a document that is not there, talosctl writes an empty one where it does not crash.
    applies = theirs.returncode == 0 and {} not in documents(theirs.stdout)
    story = "\n=====\n".join([*parts, ours.stderr, theirs.stderr[:400]])
    # Talos 1.14 takes what these warnings are about.
    if not applies and ("which talosctl 1.12 fails at" in ours.stderr or "before 1.14" in ours.stderr):
        return False
    assert (ours.returncode == 0) == applies, story
    if applies:
        assert json.dumps(view(ours.stdout), sort_keys=True) == \
            json.dumps(view(theirs.stdout), sort_keys=True), story
    return applies


def test_talosctl_agrees_on_random_merge_patches(tmp_path, seeds=range(40)):
    applied = 0
    for seed in seeds:
        rng = random.Random(seed)
        parts = [random_config(rng, patch=n > 0) for n in range(3)]
        applied += compare(tmp_path, parts, lambda text: as_talos_holds_it(tmp_path, text))
    assert 0.3 < applied / len(seeds) < 0.95


def random_operations(rng):
    keys = [f"/machine/kubelet/extraConfig/{path}" for path in
            ("a", "b~1c", "d~0", "m", "m/a", "m/k", "l", "l/0", "l/1", "l/2", "l/-1", "l/-")]
    values = (1, 1.5, "text", "", "y", False, [1, "two"], {"a": 1, "k": [2]})
    operations = []
    for _ in range(rng.randrange(1, 4)):
        op = rng.choice(("add", "add", "add", "replace", "remove", "move", "copy", "test"))
        operation = {"op": op, "path": rng.choice(keys), "value": rng.choice(values)}
        if op == "test":
            operation.update(path=keys[0], value=rng.choice((1, 1, 2)))
        # talosctl copies a missing key as null, where the RFC and udcompose refuse.
        if op == "copy":
            operation["from"] = "/machine/nodeLabels"
        if op == "move":
            operation["from"] = rng.choice(keys)
        operations.append(operation)
    return rng.choice((json.dumps, yaml.safe_dump))(operations).replace(": y\n", ": 'y'\n")


def test_talosctl_agrees_on_random_json_patches(tmp_path, seeds=range(40)):
    base = BASE + ("  nodeLabels: {a: b}\n"
                   "  kubelet: {extraConfig: {a: 1, b/c: x, m: {a: 2}, l: [p, q]}}\n")
    applied = 0
    for seed in seeds:
        rng = random.Random(seed)
        applied += compare(tmp_path, [base, random_operations(rng), random_operations(rng)],
                           documents)
    assert 0.25 < applied / len(seeds) < 0.95


def test_talosctl_validates_a_generated_config_with_patches(tmp_path):
    made = talosctl("gen", "config", "lab", "https://192.0.2.1:6443", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    write(tmp_path, {
        "role.yaml": "machine:\n  nodeAnnotations: {note: <ud:note>}\n"
                     "  kubelet: {extraConfig: {maxPods: <ud:pods|int>}}\n",
        "node.yaml": HOSTNAME + "auto: off\nhostname: <ud:host>\n",
        "old.yaml": "machine: {network: {hostname: one}}\n"})
    note = "it's \"é\": #1\n- two"
    values = ["--set", f"note={note}", "--set", "pods=250", "--set", "host=one"]
    for role in "controlplane", "worker":
        base = ["--target", "talos", "--strict", "--pre", f"{role}.yaml"]
        composed = output(*base, "--node-config", "role.yaml", "--post", "node.yaml", *values,
                          cwd=tmp_path)
        write(tmp_path, {"out.yaml": composed})
        done = talosctl("validate", "--mode", "cloud", "--strict", "-c", "out.yaml", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        held = as_talos_holds_it(tmp_path, composed)
        assert held[0]["machine"]["nodeAnnotations"] == {"note": note}
        assert held[0]["machine"]["kubelet"]["extraConfig"] == {"maxPods": 250}
        assert held[1]["hostname"] == "one"
        assert findings("check", f"{role}.yaml", cwd=tmp_path) == []

    clash = [*base, "--post", "old.yaml"]
    assert findings("plan", *clash, cwd=tmp_path) == [("error", "conflicting-fields", 1)]
    write(tmp_path, {"out.yaml": output(*clash, "--allow", "conflicting-fields", cwd=tmp_path)})
    assert talosctl("validate", "--mode", "cloud", "-c", "out.yaml", cwd=tmp_path).returncode == 1


RICH = BASE + """\
  certSANs: [a]
  nodeLabels: {pool: blue}
  kubelet: {extraConfig: {maxPods: 110}}
  network: {interfaces: [{interface: eth0, mtu: 1500}]}
"""

# (patch, severity, code); talosctl refuses each that has an error.
FAULTS = [
    ("machine: {nodeLables: {}}", "error", "unknown-field"),
    ("kubelet: {image: a}", "error", "unknown-field"),
    ("machine: {certSANs: a}", "error", "wrong-type"),
    ("machine: {install: {wipe: 'false'}}", "error", "wrong-type"),
    ("{apiVersion: v1alpha1, kind: HostNameConfig}", "error", "unknown-kind"),
    ("{apiVersion: v1, kind: Pod}", "error", "unknown-kind"),
    ("{kind: HostnameConfig}", "error", "missing-field"),
    ("machine: {kubelet: {extraConfig: {maxPods: 9.0}}}", "error", "merge-conflict"),
    ("machine: {kubelet: {extraConfig: {maxPods: null}}}", "error", "merge-conflict"),
    ("machine: {install: {$patch: replace}}", "error", "bad-patch"),
    ("machine: {nodeLabels: {zone: {$patch: delete}}}", "error", "patch-no-match"),
    ("machine: {install: {disk: {$patch: delete}}}", "error", "patch-no-match"),
    ("machine: {network: {interfaces: [{interface: x, $patch: delete}]}}", "error",
     "patch-no-match"),
    ("machine: {network: {interfaces: [{mtu: 1500, $patch: delete}]}}", "error", "bad-patch"),
    ("machine: {network: {interfaces: [{interface: eth0, mtu: {$patch: delete}}]}}", "error",
     "bad-patch"),
    ("just text", "error", "wrong-type"),
    ("[{op: remove, path: /machine/install}]", "error", "patch-no-match"),
    ("[{op: add, path: /machine/install/disk, value: a}]", "error", "patch-no-match"),
    ("[{op: test, path: /machine/type, value: init}]", "error", "patch-test-failed"),
    ("[{op: append, path: /debug, value: true}]", "error", "bad-patch"),
    ("machine: {nodeLabels: {pool: ''}}", "warning", "ignored-setting"),
    ("machine: {kubelet: {extraConfig: {maxPods: 0}}}", "warning", "ignored-setting"),
    ("machine: {certSANs: null}", "warning", "ignored-setting"),
    ("machine: {certSANs: [b, a]}", "warning", "repeated-item"),
    ("[{op: replace, path: /machine/future, value: 1}]", "warning", "unknown-field"),
]


@pytest.mark.parametrize("patch, severity, code", FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_faulty_patch_is_reported_at_plan(tmp_path, patch, severity, code):
    found = findings("plan", *layout(tmp_path, RICH, patch), cwd=tmp_path)
    assert found == [(severity, code, patch.count("\n") + 1)]
    theirs = talosctl("machineconfig", "patch", "0.yaml", "-p", "@1.yaml", cwd=tmp_path)
    assert (theirs.returncode != 0) == (severity == "error")


@pytest.mark.parametrize("parts, expected", [
    ([BASE, "machine: {future: 1}"], [("warning", "unknown-field", 1)]),
    ([BASE, "{apiVersion: v1alpha1, kind: FutureThing}"], [("warning", "unknown-kind", 1)]),
    ([BASE, HOSTNAME + "$patch: delete"], [("warning", "patch-no-match", 4)]),
    ([BASE, "debug: true\n---\npersist: true"], [("warning", "duplicate-document", 3)]),
    ([BASE + "---\n" + BASE], [("error", "duplicate-document", 5)]),
    ([BASE + HOSTNAME, "[{op: add, path: /debug, value: true}]"],
     [("error", "json-patch-on-documents", 1)]),
    ([BASE + HOSTNAME + "auto: stable", HOSTNAME + "hostname: a"],
     [("error", "conflicting-fields", 4)]),
    ([BASE + "  nodeLabels: {a: y}", "[{op: add, path: /debug, value: true}]"],
     [("warning", "unquoted-text", 4)]),
    (["machine: {type: worker}"], [("warning", "missing-field", 1)]),
    ([BASE + "  time: {$patch: delete}"], [("error", "bad-patch", 4)]),
    (["[{op: add, path: /debug, value: true}]"], [("error", "bad-patch", 1)]),
    ([BASE, "#!/bin/sh\n"], [("error", "unsupported-part", 1)]),
    ([BASE, f"{NODE_CONFIG}---\n{NODE_CONFIG}"], [("error", "unsupported-part", 1)]),
    ([BASE, "MIME-Version: 1.0\n"], [("error", "untyped-part", 1)]),
    ([BASE, "", "# nothing\n", "{}", "[]", "machine: {time: {$patch: delete}}"], []),
])
def test_findings_across_parts(tmp_path, parts, expected):
    assert findings("plan", *layout(tmp_path, *parts), cwd=tmp_path) == expected


@pytest.mark.parametrize("middle, cure, patch", [
    ("machine: {nodeLabels: <ud:v|json>}", {"a": "b"},
     "machine: {nodeLabels: {a: {$patch: delete}}}"),
    ("machine: {network: {interfaces: [{interface: <ud:v>}]}}", "eth0",
     "machine: {network: {interfaces: [{interface: eth0, $patch: delete}]}}"),
    ("{apiVersion: v1alpha1, kind: LinkConfig, name: <ud:v>}", "a",
     "{apiVersion: v1alpha1, kind: LinkConfig, name: a, $patch: delete}"),
    ("machine: {token: <ud:v>}", "a", "[{op: test, path: /machine/token, value: a}]"),
    ("machine: <ud:v|json>", {"token": "a"}, "[{op: remove, path: /machine/token}]"),
])
def test_plan_raises_nothing_that_a_value_cures(tmp_path, middle, cure, patch):
    args = layout(tmp_path, BASE, middle, patch)
    assert findings("plan", *args, cwd=tmp_path) == []
    wrong = {"hunter2": "a"} if middle.startswith("machine: {nodeL") else \
        {"certSANs": ["hunter2"]} if isinstance(cure, dict) else "hunter2"
    write(tmp_path, {"right.json": json.dumps({"v": cure}), "wrong.json": json.dumps({"v": wrong})})
    output(*args, "--strict", "--values", "right.json", cwd=tmp_path)
    done = run(*args, "--strict", "--values", "wrong.json", cwd=tmp_path)
    assert done.returncode == 1 and "[patch-" in done.stderr and "hunter2" not in done.stderr


def test_a_deferred_base_is_patched_once_it_is_there(tmp_path):
    write(tmp_path, {"p.yaml": "machine: {nodeLabels: {pool: {$patch: delete}}}"})
    args = ["--target", "talos", "--pre-value", "base", "--post", "p.yaml"]
    assert findings("plan", *args, cwd=tmp_path) == []
    composed = documents(output(*args, "--set", f"base={RICH}", cwd=tmp_path))
    assert composed[0]["machine"]["nodeLabels"] == {}


def test_a_patch_leaves_other_uses_of_an_anchor_alone(tmp_path):
    base = BASE + "  nodeLabels: &both {a: b}\n  nodeAnnotations: *both\n"
    args = layout(tmp_path, base, "machine: {nodeLabels: {c: d}}")
    machine = documents(output(*args, cwd=tmp_path))[0]["machine"]
    assert (machine["nodeLabels"], machine["nodeAnnotations"]) == ({"a": "b", "c": "d"}, {"a": "b"})


@pytest.mark.parametrize("operations", [
    [{"op": "copy", "from": "/machine", "path": f"/machine/k{n}"} for n in range(40)],
    [{"op": "add", "path": "/t", "value": {}}, {"op": "move", "from": "/machine", "path": "/t/m"},
     {"op": "move", "from": "/t", "path": "/machine"}] * 200,
], ids=["copies", "depth"])
def test_a_json_patch_cannot_grow_a_config_past_the_limits(tmp_path, operations):
    args = layout(tmp_path, BASE, json.dumps(operations), "debug: true")
    assert [code for _, code, _ in findings("plan", *args, cwd=tmp_path)] == ["limit"]


def kind(name, **fields):
    return {"apiVersion": "v1alpha1", "kind": name, **fields}


# talosctl 1.12 has none of these kinds: the results follow the Go types of 1.14.
@pytest.mark.parametrize("name, field, old, new, merged", [
    ("KubeNetworkConfig", "podSubnets", ["10.244.0.0/16"], ["10.50.0.0/16"], ["10.50.0.0/16"]),
    ("KubeNetworkConfig", "serviceSubnets", ["10.96.0.0/12"], [], []),
    ("KubeStaticPodConfig", "pod", {"a": 1}, {"b": 2}, {"b": 2}),
    ("KubeletConfig", "clusterDNS", ["10.0.0.1"], ["10.0.0.2"], ["10.0.0.1", "10.0.0.2"]),
    ("KubeProxyConfig", "extraArgs", {"a": ["x"], "b": "x", "c": "x"}, {"a": ["y"], "b": ""},
     {"a": ["y"], "b": "", "c": "x"}),
    ("SysctlConfig", "params", {"vm.swappiness": 60}, {"vm.swappiness": 0}, {"vm.swappiness": 0}),
    ("ImageVerificationConfig", "rules", [{"image": "a", "skip": True}, {"image": "b"}],
     [{"image": "c"}, {"image": "a", "deny": True}, {"image": "c", "skip": True}],
     [{"image": "a", "deny": True}, {"image": "b"}, {"image": "c"}, {"image": "c", "skip": True}]),
])
def test_newer_kinds_merge_by_their_types(tmp_path, name, field, old, new, merged):
    args = layout(tmp_path, BASE + "---\n" + json.dumps(kind(name, **{field: old})),
                  json.dumps(kind(name, **{field: new})))
    assert documents(output(*args, "--strict", cwd=tmp_path))[1][field] == merged


def test_talosctl_validates_what_we_accept_for_the_kubelet_and_the_node(tmp_path):
    made = talosctl("gen", "config", "lab", "https://192.0.2.1:6443", "--with-docs=false",
                    "--with-examples=false", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    patches = {
        "kubelet: {extraConfig: {resolvConf: /a}}": "reserved-setting",
        "kubelet: {extraConfig: {seccompDefault: true}}": "reserved-setting",
        "nodeLabels: {a: b c}": "bad-format",
        "nodeLabels: {a/b/c: d}": "bad-format",
        "nodeTaints: {a: 'b:noschedule'}": "unknown-value",
        "nodeTaints: {a: true}": "unknown-value",
        "nodeTaints: {a: NoSchedule, b: ':NoExecute', 7: '1:PreferNoSchedule'}": None,
        "nodeLabels: {a: 1.5, b: true, c: null, node-role.kubernetes.io/a: ''}": None,
        "pods: [{apiVersion: v1, kind: Pod}]": None,
    }
    for patch, code in patches.items():
        write(tmp_path, {"p.yaml": f"machine: {{{patch}}}"})
        args = ["--target=talos", "--pre=controlplane.yaml", "--post=p.yaml"]
        assert {found[:2] for found in findings("plan", *args, cwd=tmp_path)} == (
            {("error", code)} if code else set()), patch
        write(tmp_path, {"out.yaml": output(*args, f"--allow={code or 'limit'}", cwd=tmp_path)})
        theirs = talosctl("validate", "--mode=cloud", "--config=out.yaml", cwd=tmp_path)
        assert (theirs.returncode != 0) == bool(code), patch


def kubelet(text):
    return f"machine: {{kubelet: {{{text}}}}}"


@pytest.mark.parametrize("patches, expected", [
    ([kubelet("extraArgs: {node-labels: 'a=\"b\"'}")], ("error", "bad-format")),
    ([kubelet("extraArgs: {max-pod: 9}")], ("error", "unknown-flag")),
    ([kubelet("extraArgs: {cert-dir: /a}")], ("error", "reserved-setting")),
    ([kubelet("extraConfig: {maxPods: '9'}")], ("error", "wrong-type")),
    ([kubelet("extraConfig: {maxpods: 9}")], ("error", "unknown-field")),
    ([kubelet("extraConfig: {imageGCHighThresholdPercent: 70}")], ("error", "conflicting-fields")),
    ([kubelet("extraConfig: {imageGCHighThresholdPercent: 70}"),
      kubelet("extraArgs: {image-gc-low-threshold: 50}")], None),
    ([kubelet("extraConfig: {shutdownGracePeriod: 5s}")], ("error", "conflicting-fields")),
    ([kubelet("extraConfig: {maxParallelImagePulls: 3, maxPods: <ud:n|int>}, "
              "extraArgs: {rotate-server-certificates: true, node-labels: [a=b, c=<ud:c>]}")], None),
    ([json.dumps(kind("KubeletConfig", config={"maxPods": -1}))], ("error", "out-of-range")),
    ([json.dumps(kind("KubeletConfig")), kubelet("image: a")], ("error", "conflicting-fields")),
    (["machine: {nodeLabels: {node-role.kubernetes.io/a: ''}}"], ("warning", "ignored-setting")),
    ([json.dumps(kind("KubeNodeConfig", labels={"k8s.io/a": ""}))], ("warning", "ignored-setting")),
])
def test_the_kubelet_is_judged_after_the_merge(tmp_path, patches, expected):
    found = findings("plan", *layout(tmp_path, BASE, *patches), cwd=tmp_path)
    assert found == ([(*expected, 1)] if expected else [])


def test_a_patch_for_a_deferred_base_is_judged_by_what_it_says_itself(tmp_path):
    write(tmp_path, {"p.yaml": kubelet("extraConfig: {imageGCHighThresholdPercent: 70, maxPods: -1,"
                                       " port: {$patch: delete}}")})
    assert findings("plan", "--target=talos", "--pre-value=base", "--post=p.yaml",
                    cwd=tmp_path) == [("error", "out-of-range", 1)]
