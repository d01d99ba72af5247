"""The help of a finding names what was meant, and never a field that only shares its name."""

import json

import pytest

from support import NODE_CONFIG, run, write

CLOUD, SPEC = "#cloud-config\n", NODE_CONFIG + "spec:\n  "


def helps(*args, cwd):
    return [found["help"] for found in json.loads(run(*args, "--json", cwd=cwd).stdout)["findings"]]


@pytest.mark.parametrize("text, wanted", [
    (CLOUD + "write_files: [{path: /a, mode: '0644'}]", 'did you mean "permissions"?'),
    (CLOUD + "users: [{name: a, ssh_keys: [b]}]", 'did you mean "ssh_authorized_keys"?'),
    (CLOUD + "users: [{name: a, runcmd: [b]}]", '"runcmd" at the top level'),
    (CLOUD + "chpasswd: {users: [{name: a, pasword: b}]}", 'did you mean "password"?'),
    (CLOUD + "network: {config: disabled}", "before it reads user data"),
    (CLOUD + "resize_rootfs: maybe", "it may also be a boolean"),
    (SPEC + "cluster: {endpoint: 'https://a'}", 'did you mean "apiServerEndpoint"?'),
    (SPEC + "instance: {localStorage: RAID0}", "strategy, mountPath or disabledMounts"),
    (SPEC + "kubelet:\n    config: |\n      maxPods: 1", "remove the |"),
    (SPEC + "kubelet: {config: {registryQPS: 1}}", 'did you mean "registryPullQPS"?'),
    (SPEC + "kubelet: {flags: [--pod-pids-limit=1]}", "the field podPidsLimit"),
    (SPEC + "kubelet: {flags: [--use-max-pods=false]}", "a flag of bootstrap.sh"),
])
def test_help_names_the_fix(tmp_path, text, wanted):
    write(tmp_path, {"a.yaml": text + "\n"})
    assert wanted in helps("check", "a.yaml", cwd=tmp_path)[-1]


def test_an_unknown_key_of_the_manifest_gets_the_known_ones(tmp_path):
    write(tmp_path, {"m.yaml": "version: 1\ncolour: red\n"})
    [help] = helps("plan", "-f", "m.yaml", cwd=tmp_path)
    assert "node_config" in help and "unknown-field" not in help
