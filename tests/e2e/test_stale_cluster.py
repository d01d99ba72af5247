"""check --cluster: user data that was composed for one cluster, against the file of another."""

import base64
import json

import pytest

from node_config_cases import CA
from support import NODE_CONFIG, findings, output, run, write

PEM = base64.b64decode(CA)
OTHER_PEM = PEM.replace(PEM.split(b"\n")[1][:8], b"MIIBAAAA", 1)
CLUSTER = {"name": "prod", "endpoint": "https://AB12.gr7.eu-west-1.eks.amazonaws.com",
           "ca": CA, "cidr": "172.20.0.0/16", "version": "1.33"}
CHANGES = {"name": "staging", "endpoint": "https://CD34.gr7.eu-west-1.eks.amazonaws.com",
           "ca": base64.b64encode(OTHER_PEM).decode(), "cidr": "10.100.0.0/16"}


def described(**changes):
    cluster = {**CLUSTER, **changes}
    return json.dumps({"cluster": {
        "name": cluster["name"], "endpoint": cluster["endpoint"], "version": cluster["version"],
        "certificateAuthority": {"data": cluster["ca"]},
        "kubernetesNetworkConfig": {"serviceIpv4Cidr": cluster["cidr"], "ipFamily": "ipv4"}}})


def check(folder, data, *flags, **changes):
    write(folder, {"now.json": described(**changes), "data": data})
    found = findings("check", "--cluster=now.json", "--allow=end-of-life", *flags, "data", cwd=folder)
    return [f[:2] for f in found]


def composed(folder, target, *flags, **changes):
    write(folder, {"then.json": described(**changes)})
    return output("--cluster=then.json", f"--target={target}", *flags, cwd=folder)


@pytest.mark.parametrize("flags", [[], ["--base64"]])
@pytest.mark.parametrize("target, severities", [
    ("al2023", "error error error error"), ("al2", "error error error error"),
    ("windows", "error error error error"), ("bottlerocket", "error error error warning"),
    ("oke", "none error error none"),
])
def test_each_stale_input_is_reported(tmp_path, target, severities, flags):
    data = composed(tmp_path, target, *flags)
    assert check(tmp_path, data) == []
    for (key, value), severity in zip(CHANGES.items(), severities.split()):
        wanted = [(severity, "stale-cluster")] * (severity != "none")
        assert check(tmp_path, data, **{key: value}) == wanted, key


@pytest.mark.parametrize("then, severities", [
    ({"endpoint": CLUSTER["endpoint"].lower() + ":443/"}, []),
    ({"ca": base64.b64encode(OTHER_PEM + PEM).decode()}, []),
    ({"endpoint": "https://api.corp.example"}, ["warning"]),
    ({"cidr": "172.20.0.0/20"}, ["warning"]),
])
def test_a_difference_that_may_work_is_no_error(tmp_path, then, severities):
    assert [f[0] for f in check(tmp_path, composed(tmp_path, "al2023", **then))] == severities


@pytest.mark.parametrize("lines, severities", [
    ("NAME=staging\n/etc/eks/bootstrap.sh $NAME", ["error"]),
    ("NAME=staging\nNAME=prod\n/etc/eks/bootstrap.sh $NAME", []),
    ("/etc/eks/bootstrap.sh \"$(cat /name)\"", []),
    ("if [ -f /a ]; then /etc/eks/bootstrap.sh staging; fi", ["warning"]),
])
def test_a_script_is_compared_as_far_as_it_can_be_read(tmp_path, lines, severities):
    assert [f[0] for f in check(tmp_path, f"#!/bin/bash\n{lines}\n", "--target=al2")] == severities


def test_what_karpenter_overrides_cannot_be_stale(tmp_path):
    data = NODE_CONFIG + "spec: {cluster: {name: staging}}\n"
    assert check(tmp_path, data) == [("error", "stale-cluster")]
    assert "staging" not in run("check", "--cluster=now.json", "data", cwd=tmp_path).stderr
    assert check(tmp_path, data, "--via=karpenter") == [("warning", "overridden-setting")]


def test_the_version_comes_from_the_file_unless_it_is_given(tmp_path):
    data = NODE_CONFIG + "spec: {kubelet: {flags: [--keep-terminated-pod-volumes]}}\n"
    assert check(tmp_path, data, version="1.30") == []
    assert [f[0] for f in check(tmp_path, data, version="1.34")] == ["error"]
    assert check(tmp_path, data, "--kubernetes-version=1.30", version="1.34") == []


@pytest.mark.parametrize("lines, severities", [
    ('$Name = "staging"', ["error"]), ('$Name = "prod"', []), ("# $Name = 'staging'\n$name='prod'", []),
    ('$Name = "staging"\n$Name = "prod"', []), ('$Name = Get-Content C:\\name', []),
    ('$Name = "pr" + "od"', []), ('$Name = "pr"\n$Name += "od"', []), ('$Name = "PROD".ToLower()', []),
    ("[string]${name} = 'staging' # old\nWrite-Host $Name", ["error"]),
    ('$Name = "staging"\n$script:Name = "prod"', []), ('$Name = "x"\nforeach ($Name in "prod") {}', []),
    ('$Name = ("prod" -split "x"\n)', []), ('$Name = Write-Output "prod"', []), ("$Name = hostname", []),
])
def test_powershell_is_compared_as_far_as_it_can_be_read(tmp_path, lines, severities):
    data = f"<powershell>\n{lines}\n& $EKSBootstrapScriptFile -EKSClusterName $Name\n</powershell>\n"
    assert [f[0] for f in check(tmp_path, data)] == severities


def test_a_cluster_file_replaces_the_inputs_of_the_manifest(tmp_path):
    write(tmp_path, {"m.yaml": "cluster: {name: staging, cidr: 10.9.0.0/16}\n"})
    assert composed(tmp_path, "al2023", "-f=m.yaml") == composed(tmp_path, "al2023")
