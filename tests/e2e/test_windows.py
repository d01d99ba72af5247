"""The windows target, with the real PowerShell as the judge."""

import base64
import json
import os
import random
import subprocess

import pytest
from support import findings, output, run, tool, write

RECORD = """\
function Record {
    $texts = foreach ($text in $args) {
        [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($text)) }
    [Console]::WriteLine('record:' + ($texts -join ','))
}
"""
STAND_IN = """\
[CmdletBinding(PositionalBinding = $false)]
param([string]$EKSClusterName, [string]$APIServerEndpoint, [string]$Base64ClusterCA,
      [string]$ServiceCIDR, [string]$DNSClusterIP, [string]$KubeletExtraArgs,
      [string]$KubeProxyExtraArgs, [string]$ExcludedSnatCIDRs)
Record $EKSClusterName $APIServerEndpoint $Base64ClusterCA $ServiceCIDR $KubeletExtraArgs `
    $KubeProxyExtraArgs
"""
PIECES = ["'", "''", '"', "`", "$env:HOME", "$(Record x)", ")", "(", "{0}", "}", ";", "#", "<#", "#>",
          " ", "\n", "\r\n", "\t", "\x1b", "\n'@", '\n"@', "\u2018", "\u2019", "\u201a", "\u201b",
          "\u201c", "\u201d", "\u201e", "\u2013", "\u00a0", "é", "\u0451", "\U0001f600", "--%", "-Name",
          "@args", "007", "1kb", "\\", "<ud:v0>", "<persist>true</persist>", "<script>", "a"]
# A use of a value, and what Record gets from it; V stands for either.
USES = [
    ("Record V", "V"),
    ("Record 'V'", "V"),
    ("Record 'it''s \"$x` V, V'", "it's \"$x` V, V"),
    ("$x=V; Record $x", "V"),
    ("$x = @{k=V;j = 'V'}; Record ($x.k + $x.j)", "VV"),
    ("Record $(V)", "V"),
    ("Record ('<' + V + '>')", "<V>"),
    ("Record --flag=V", "--flag=V"),
    ("Record -flag='V'", "-flag=V"),
    ("$e = 'e'; Record a$e'V'", "aeV"),
    ("& { param($p) Record $p } -p:V", "V"),
    ("if ($true) {Record V}", "V"),
    ("Record `\n  V", "V"),
    ("<# it's #> Record V # it's", "V"),
    ("$x=1#it's\nRecord V", "V"),
    ("$x = \"it's $('\"a\"' + (1))`\"\"; Record V", "V"),
    ("$x = @'\nit's \"\n '@\n'@\nRecord V", "V"),
    ("$x = @\"\nit's \"\n\"@\nRecord V", "V"),
    ("${it's} = 1; Record V", "V"),
    ("Write-Output a#'\n' `' > $null; Record V", "V"),
]


def awkward(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(5)))


def boot(folder, user_data):
    """What Record gets, line by line, when PowerShell runs the script between the tags."""
    text = user_data.decode()
    assert text.startswith("<powershell>\n") and text.endswith("\n</powershell>\n")
    script = text.removeprefix("<powershell>").removesuffix("</powershell>\n")
    assert "<persist>" not in script and "<script>" not in script and "\r" not in script
    write(folder, {"script.ps1": script, "Amazon/EKS/Start-EKSBootstrap.ps1": STAND_IN})
    done = subprocess.run(
        [tool("pwsh"), "-NoProfile", "-NonInteractive", "-File", "script.ps1"], cwd=folder,
        env={**os.environ, "ProgramFiles": str(folder), "HOME": str(folder),
             "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off",
             "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
        capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    assert all(line.startswith("record:") for line in done.stdout.splitlines()), done.stdout
    return [[base64.b64decode(text).decode() for text in line.removeprefix("record:").split(",")]
            for line in done.stdout.splitlines()]


def test_powershell_gets_every_value_back(tmp_path):
    rng = random.Random(6)
    cases = [(use, value) for use in USES for value in ["", "{0}", *(awkward(rng) for _ in range(25))]]
    cases += [(use, piece) for use in USES[:2] for piece in PIECES]
    script = "".join(use.replace("V", f"<ud:v{n}>") + "\n" for n, ((use, _), _) in enumerate(cases))
    write(tmp_path, {"a.ps1": RECORD + script,
                     "v.json": json.dumps({f"v{n}": value for n, (_, value) in enumerate(cases)})})
    composed = output("--target=windows", "--strict", "--max-size=0", "--pre=a.ps1",
                      "--values=v.json", cwd=tmp_path)
    assert composed.isascii()
    assert boot(tmp_path, composed) == [[got.replace("V", value)] for (_, got), value in cases]


def test_filters_and_typographic_quotes(tmp_path):
    write(tmp_path, {"a.ps1": RECORD + """\
Record \u2018a\u2019\u2019 \u201c<ud:text>\u2019 # <ud:missing>
Record "(<ud:text|base64>)" "<ud::text>" <ud:none|optional>
Record "$(<ud:n|int> + 1)" (<ud:n|int> + 1).ToString() (<ud:no|bool>).GetType().Name
Record (ConvertFrom-Json <ud:map|json>).k (ConvertFrom-Json @'
<ud:map|json>
'@).k
<ud:code|raw>
""", "v.json": json.dumps({"text": "é'", "n": 41, "no": False, "map": {"k": "it's $é"},
                           "code": "Record 'a' 'b'"})})
    composed = output("--target=windows", "--pre=a.ps1", "--values=v.json", cwd=tmp_path)
    assert boot(tmp_path, composed) == [["a\u2019 \u201cé'"], ["(w6kn)", "<ud:text>", ""],
                                        ["42", "42", "Boolean"], ["it's $é"] * 2, ["a", "b"]]


def test_the_bootstrap_gets_awkward_arguments_between_pre_and_post(tmp_path):
    rng = random.Random(7)
    groups = {f"g{n}": {"name": "n" + awkward(rng), "kubelet": awkward(rng), "proxy": awkward(rng),
                        "flag": "-KubeletExtraArgs"} for n in range(40)}
    groups["g0"]["kubelet"] = "-KubeProxyExtraArgs"
    write(tmp_path, {"m.json": json.dumps({
        "version": 1, "target": "windows", "via": "self", "strict": True,
        "allow": ["bad-format", "not-a-certificate", "bad-flag", "unknown-flag"],
        "cluster": {"name": "<ud:name>", "endpoint": "https://api.example.com", "ca": "Y2E=",
                    "cidr": "172.20.0.0/16"},
        "bootstrap_args": ["<ud:flag>", "<ud:kubelet>", "-KubeProxyExtraArgs:<ud:proxy>"],
        "post": [{"content": "Record post"}],
        "pre": [{"content": f"<powershell>\n{RECORD}Record pre\n</powershell>"}],
        "groups": {group: {"values": values} for group, values in groups.items()}})})
    output("-f", "m.json", "--out-dir", "out", cwd=tmp_path)
    documents = [next((tmp_path / "out").glob(f"{group}.*"), tmp_path / "out" / group).read_bytes()
                 for group in groups]
    joined = b"".join(documents).replace(b"</powershell>\n<powershell>\n", b"")
    assert joined.isascii()
    assert boot(tmp_path, joined) == [
        record for values in groups.values() for record in (
            ["pre"], [values["name"], "https://api.example.com", "Y2E=", "172.20.0.0/16",
                      values["kubelet"], values["proxy"]], ["post"])]


def plan(folder, **manifest):
    for slot in "pre", "post":
        manifest[slot] = [{"content": text} for text in manifest.get(slot, [])]
    write(folder, {"m.json": json.dumps({"version": 1, "target": "windows", **manifest})})
    return [(severity, code) for severity, code, _ in findings("plan", "-f", "m.json", cwd=folder)]


CLUSTER = {"name": "prod"}
CALL = ("$s = \"$env:ProgramFiles\\Amazon\\EKS\\Start-EKSBootstrap.ps1\"\n"
        "& $s -EKSClusterName prod\n")


@pytest.mark.parametrize("manifest, expected", [
    (dict(cluster=CLUSTER, pre=["if ($x) { exit 1 }"]), [("warning", "early-exit")]),
    (dict(cluster=CLUSTER, pre=["return"]), [("warning", "early-exit")]),
    (dict(via="karpenter", pre=["Exit"]), [("warning", "early-exit")]),
    (dict(cluster=CLUSTER, pre=["# exit\n'exit'; echo exit; function f { return 1 }"],
          post=["exit 0"]), []),
    (dict(via="eks-managed", post=["echo a"]), [("warning", "wrong-slot")]),
    (dict(via="eks-managed", cluster=CLUSTER, post=["echo a"]), []),
    (dict(via="karpenter", pre=[CALL]), [("warning", "joins-twice")]),
    (dict(cluster=CLUSTER, pre=[CALL]), [("warning", "joins-twice")]),
    (dict(via="eks-managed", pre=["Write-Host 'before Start-EKSBootstrap.ps1'; & $other"]), []),
    (dict(via="self", pre=[CALL]), []),
    (dict(via="self", pre=["echo a"]), [("error", "no-join")]),
    (dict(via="self", cluster={"name": "a", "ca": "<ud:ca>"}),
     [("error", "incomplete-cluster")]),
    (dict(bootstrap_args=["-DNSClusterIP", "10.0.0.10"]), [("error", "incomplete-cluster")]),
    (dict(via="karpenter", persist=True, pre=["echo a"]), [("error", "unsupported-input")]),
    (dict(cluster=CLUSTER, bootstrap_args=["-KubeletExtraArg", "a"]), [("warning", "ignored-argument")]),
    (dict(cluster=CLUSTER, bootstrap_args=["-KubeletExtraArgs a"]), [("warning", "ignored-argument")]),
    (dict(cluster=CLUSTER, bootstrap_args=["-eksclustername", "a"]), [("error", "bad-flag")]),
    (dict(cluster=CLUSTER, bootstrap_args=["-DNSClusterIP"]), [("error", "bad-flag")]),
    (dict(cluster=CLUSTER, bootstrap_args=["-KubeletExtraArgs", "--node-labels=k8s.io/a=b"]),
     [("error", "restricted-label")]),
    (dict(cluster=CLUSTER, bootstrap_args=["-kubeletextraargs:--max-pod=9"]),
     [("error", "unknown-flag")]),
    (dict(cluster=CLUSTER, bootstrap_args=["-KubeletExtraArgs", "--max-pods=<ud:n> <ud:more>"]), []),
    (dict(pre=["version: 1.1\ntasks: []\n"]), [("error", "unsupported-part")]),
    (dict(pre=["$y = @'\nversion: 1.1\ntasks: []\n'@\n"]), []),
    (dict(pre=["echo '</PowerShell>'"]), [("error", "stray-tag")]),
    (dict(pre=["<powershell>a</powershell>\n<powershell>b</powershell>"]), [("error", "stray-tag")] * 2),
    (dict(pre=["<powershell>a</powershell><persist>true</persist>", "b"]), [("warning", "stray-tag")]),
    (dict(pre=["echo 'a"]), [("error", "syntax")]),
    (dict(pre=["echo 'é' # é"]), [("warning", "non-ascii")]),
    (dict(pre=["# é"]), []),
    (dict(pre=["#!/bin/bash\n"]), [("error", "unsupported-part")]),
    (dict(pre=["<script>\ndir\n</script>\n"]), [("error", "unsupported-part")]),
    (dict(pre=["MIME-Version: 1.0\n"]), [("error", "untyped-part")]),
    (dict(pre=["apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"]),
     [("error", "unsupported-part")]),
], ids=str)
def test_findings_at_plan(tmp_path, manifest, expected):
    assert plan(tmp_path, **manifest) == expected


@pytest.mark.parametrize("args, value", [
    (["--pre=bare.ps1"], "hunter2</PowerShell>"),
    (["--pre=split.ps1"], "shell>hunter2"),
    (["--pre-value=v"], "echo 'hunter2</powershell>'"),
    (["--cluster-name=<ud:v>"], "hunter2</powershell>"),
])
def test_no_value_can_end_the_script(tmp_path, args, value):
    write(tmp_path, {"bare.ps1": "echo <ud:v>", "split.ps1": "echo '</power<ud:v>'"})
    done = run("--target=windows", *args, f"--set=v={value}", "--allow=unsafe-value",
               "--allow=stray-tag", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, b"")
    assert "[unsafe-value]" in done.stderr and "hunter2" not in done.stderr


@pytest.mark.parametrize("text, via, expected", [
    ("<powershell>\necho a\n</powershell>\n<persist>true</persist>\n", [], []),
    ("<script>it's</script>\n<powershell>echo a</powershell>", [], []),
    ("<powershell>\necho a\n", [], [("error", "missing-tag")]),
    ("echo a\n", ["--via=eks-managed"], [("error", "missing-tag")]),
    ("<powershell>echo a</powershell>", ["--via=karpenter"], [("error", "stray-tag")]),
])
def test_finished_user_data(text, via, expected):
    found = findings("check", "--target=windows", *via, "-", stdin=base64.b64encode(text.encode()))
    assert [(severity, code) for severity, code, _ in found if code != "double-encoding"] == expected


# As PowerShell is given them, and the code that each must raise.
KUBELET_ARGUMENTS = {
    """'--node-labels="a=b,c=d" --register-with-taints="a=b:NoSchedule" --max-pods=110'""": None,
    '"--node-labels=`"a=b`" --cert-dir=C:\\pki --windows-priorityclass=HIGH_PRIORITY_CLASS"': None,
    '"--node-labels=a=$env:HOSTNAME,b=$(\'x\' + "y"),c=${n} --max-pods=$(1 + 2)"': None,
    '"--register-with-taints=a=$($n):NoSchedule"': None,
    """'--root-dir="C:\\Program Files\\k"'""": None,
    '("--max-pods=" + 9)': None,
    "$n": None,
    "'--max-pods=many'": "bad-format",
    "--max-pod=9": "unknown-flag",
    '"--node-labels=a=$n,node-role.kubernetes.io/a=b"': "restricted-label",
    "'--node-labels=a=b, c=d'": "bad-flag",
    """'--node-labels=a="b"'""": "bad-format",
}


def test_a_scripts_own_call_is_judged_by_what_powershell_passes(tmp_path):
    start = '& "$env:ProgramFiles/Amazon/EKS/Start-EKSBootstrap.ps1" -KubeletExtraArgs '
    calls = [f"{start}{text} 3>&1\n" for text in KUBELET_ARGUMENTS]
    script = f"<powershell>\n{RECORD}$n = '--v=2'; $env:HOSTNAME = 'h'\n{''.join(calls)}</powershell>\n"
    passed = [record[4].replace("=--v=2", "=x") for record in boot(tmp_path, script.encode())]
    for call, text, code in zip(calls, passed, KUBELET_ARGUMENTS.values(), strict=True):
        write(tmp_path, {"a.ps1": call})
        written = {found[1] for found in findings("check", "a.ps1", cwd=tmp_path)}
        given = {found[1] for found in plan(tmp_path, cluster=CLUSTER,
                                            bootstrap_args=["-KubeletExtraArgs", text])}
        assert written == given and (code in written if code else not written), call


@pytest.mark.parametrize("lines, argument, passed", [
    ("$x = '--max-pod=5'", " $x", "--max-pod=5"), ("$x = '--max-pod=5' # a", ':"${X}"', "--max-pod=5"),
    ("$x = '--max-pod=5'\n$X = '--v=2'", " $x", "--v=2"),
    ("$x = '--max-pod'\n$x += 's=5'", " $x", "--max-pods=5"),
    ("$x = '--max-pod' + 's=5'", " $x", "--max-pods=5"),
    ("$x = '--max-pod=5'\n$script:x = '--v=2'", " $x", "--v=2"),
])
def test_a_variable_is_followed_only_to_what_powershell_passes(tmp_path, lines, argument, passed):
    call = f'{lines}\n& "$env:ProgramFiles/Amazon/EKS/Start-EKSBootstrap.ps1" -KubeletExtraArgs{argument}\n'
    [record] = boot(tmp_path, f"<powershell>\n{RECORD}{call}</powershell>\n".encode())
    write(tmp_path, {"a.ps1": call})
    codes = [found[1] for found in findings("check", "a.ps1", cwd=tmp_path)]
    assert (record[4], codes) == (passed, ["unknown-flag"] * (passed == "--max-pod=5"))


def test_a_value_among_the_kubelets_flags_is_not_shown(tmp_path):
    write(tmp_path, {"m.json": json.dumps({
        "version": 1, "target": "windows", "cluster": CLUSTER,
        "bootstrap_args": ["-KubeletExtraArgs", "--v=2 <ud:v>"]})})
    done = run("-f", "m.json", "--set=v=--hunter2 --node-labels=k8s.io/hunter2=", cwd=tmp_path)
    assert "[restricted-label]" in done.stderr and "hunter2" not in done.stderr


@pytest.mark.parametrize("text, flags, expected", [
    ("<script>\nmkdir C:\\it's\n</script>\n", [], []),
    ("<script>dir</script>", ["--via=karpenter"], [("error", "unsupported-part", 1)]),
    ("version: 1.1\ntasks:\n- task: executeScript\n", [], []),
    ("# above\n<powershell>\necho a\n</powershell>\n", [], [("warning", "missing-tag", 1)]),
    ("./Start-EKSBootstrap.ps1 --kubelet-extra-args a", [], [("warning", "ignored-argument", 1)]),
])
def test_a_file_may_be_whole_user_data_of_another_form(tmp_path, text, flags, expected):
    write(tmp_path, {"a.txt": text})
    assert findings("check", "--target=windows", *flags, "a.txt", cwd=tmp_path) == expected
