"""Fleets of groups: their memory, their bytes, and the cap on printed findings."""

import base64
import json
import resource
import subprocess

import pytest

from support import NODE_CONFIG, PROGRAM, ROOT, output, run, write

MEMORY = 256 * 1024 * 1024
SCRIPT = "#!/bin/sh\necho <ud:v>\n" + "".join(f"echo step {i:03} of a b\n" for i in range(570))


def run_in_256_mb(folder, *args, stdin=b""):
    # The sanitizers reserve far more address space; scripts/test makes both builds.
    optimised = ROOT / "build" / "udcompose"
    return subprocess.run(
        [optimised if optimised.exists() else PROGRAM, *args], cwd=folder, input=stdin,
        capture_output=True, timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)))


def fleet(count, shared, own):
    groups = {f"g{i}": {"values": {"v": f"value-{i}"}, **own} for i in range(count)}
    return json.dumps({"version": 1, **shared, "groups": groups})


POST = {"post": [{"file": "s.sh"}]}


@pytest.mark.parametrize("shared, own", [
    pytest.param(POST, {}, id="shared"), pytest.param({}, POST, id="own", marks=pytest.mark.slow)])
@pytest.mark.parametrize("command", ["compose", "plan", "terraform"])
def test_3000_groups_of_a_12_kb_script_fit_in_256_mb(tmp_path, command, shared, own):
    manifest = fleet(3000, shared, own)
    write(tmp_path, {"s.sh": SCRIPT, "m.yaml": manifest})
    last = output("-f", "m.yaml", "--group", "g2999", cwd=tmp_path)
    assert len(last) > 12000 and b"value-2999" in last
    if command == "compose":
        done = run_in_256_mb(tmp_path, "-f", "m.yaml", "--out-dir", "out")
        assert done.returncode == 0, done.stderr
        assert (tmp_path / "out" / "g2999").read_bytes() == last
    elif command == "plan":
        done = run_in_256_mb(tmp_path, "plan", "-f", "m.yaml", "--json")
        assert done.returncode == 0, done.stderr
        assert len(json.loads(done.stdout)["groups"]) == 3000
    else:
        query = json.dumps({"ud:manifest": manifest}).encode()
        done = run_in_256_mb(tmp_path, "terraform", stdin=query)
        assert done.returncode == 0, done.stderr
        assert base64.b64decode(json.loads(done.stdout)["user_data.g2999"]) == last


def test_a_mistaken_2_mb_value_is_too_large_for_each_of_200_groups(tmp_path):
    write(tmp_path, {"s.sh": SCRIPT, "m.yaml": fleet(200, POST, {}), "big": "0123456789" * 200_000})
    done = run_in_256_mb(tmp_path, "-f", "m.yaml", "--set-file", "v=big", "--out-dir", "out")
    assert done.returncode == 1 and b"no-memory" not in done.stderr
    assert done.stderr.count(b"[too-large]") == 100
    assert done.stderr.endswith(b"100 more findings are left out: 100 errors and 0 warnings\n")
    assert not (tmp_path / "out").exists()


LAYOUTS = {
    "al2023": (NODE_CONFIG + "spec: {kubelet: {config: {maxPods: 20}}}\n",
               "#cloud-config\nruncmd:\n- echo <ud:v>\n"),
    "bottlerocket": ("[settings.kubernetes]\nmax-pods = 20\n", '[settings]\nmotd = "<ud:v>"\n'),
    "talos": ("machine: {network: {hostname: a}}\n", "machine: {nodeLabels: {a: <ud:v>}}\n"),
    "windows": ("Write-Host a\n", "Write-Host <ud:v>\n"),
}


@pytest.mark.parametrize("target", LAYOUTS)
def test_a_group_among_others_has_the_bytes_of_its_parts_alone(tmp_path, target):
    shared, waiting = LAYOUTS[target]
    write(tmp_path, {"shared": shared, "waiting": waiting, "known": waiting.replace("<ud:v>", "k"),
                     "m.yaml": f"version: 1\ntarget: {target}\npre: [{{file: shared}}]\ngroups:\n"
                               "  waiting: {post: [{file: waiting}]}\n  bare: {}\n"
                               "  known: {post: [{file: known}]}\n"})
    output("-f", "m.yaml", "--set", "v=x", "--out-dir", "out", cwd=tmp_path)
    sizes = json.loads(output("plan", "-f", "m.yaml", "--json", cwd=tmp_path))["groups"]
    for group, own in {"waiting": ["--post", "waiting"], "bare": [], "known": ["--post", "known"]}.items():
        alone = output("--target", target, "--pre", "shared", *own, "--set", "v=x", cwd=tmp_path)
        assert (tmp_path / "out" / group).read_bytes() == alone
        assert group == "waiting" or sizes[group]["min_size"] == len(alone)


def test_a_golden_diff_of_groups_masks_values_and_sensitive_parts(tmp_path):
    def files(age):
        return {"s.sh": f"#!/bin/sh\necho <ud:v|base64>\necho {age}-line\n",
                "t.sh": f"#!/bin/sh\necho <ud:v> {age}-private\n",
                "m.yaml": "version: 1\npost: [{file: s.sh}, {file: t.sh, sensitive: true}]\n"
                          f"groups: {{a: {{values: {{v: {age}-token}}}}, b: {{values: {{v: {age}-key}}}}}}\n"}
    write(tmp_path, files("old"))
    output("-f", "m.yaml", "--golden", "gold", "--update", cwd=tmp_path)
    write(tmp_path, files("new"))
    done = run("-f", "m.yaml", "--golden", "gold", cwd=tmp_path)
    assert done.returncode == 4 and done.stderr.count("new-line") == 2
    for secret in ["old-token", "new-token", "old-key", "new-key", "private"]:
        assert secret not in done.stderr
        assert base64.b64encode(secret.encode()).decode() not in done.stderr


def warnings_then_an_error(folder, count):
    names = [f"w{i}.yaml" for i in range(count)]
    write(folder, {name: NODE_CONFIG + "spec: {kubelet: {config: {zzzzzz: 1}}}\n" for name in names})
    write(folder, {"e.yaml": NODE_CONFIG + "spec: [\n"})
    return [*names, "e.yaml"]


def test_warnings_past_the_cap_are_counted_and_hide_no_error(tmp_path):
    names = warnings_then_an_error(tmp_path, 150)
    left_out = "51 more findings are left out: 0 errors and 51 warnings\n"
    done = run("check", *names, cwd=tmp_path)
    assert done.returncode == 1 and done.stderr.endswith(left_out)
    assert (done.stderr.count(": warning: "), done.stderr.count(": error: ")) == (99, 1)
    github = run("check", "--format", "github", *names, cwd=tmp_path).stdout.decode()
    assert (github.count("::warning "), github.count("::error ")) == (99, 1)
    assert github.endswith("::notice title=udcompose::" + left_out)


def test_json_and_sarif_have_every_finding(tmp_path):
    names = warnings_then_an_error(tmp_path, 150)
    assert len(json.loads(run("check", "--json", *names, cwd=tmp_path).stdout)["findings"]) == 151
    sarif = json.loads(run("check", "--format", "sarif", *names, cwd=tmp_path).stdout)
    assert len(sarif["runs"][0]["results"]) == 151


def test_exactly_100_findings_are_all_printed(tmp_path):
    done = run("check", *warnings_then_an_error(tmp_path, 99), cwd=tmp_path)
    assert done.stderr.count("\nhelp: ") == 100 and "left out" not in done.stderr
