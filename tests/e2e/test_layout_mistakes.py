"""A layout or value that cannot be composed gets one error, at its place, and gives no output."""

import pytest
from support import run, write

SETTING = "target: bottlerocket\npost:\n- content: |\n    [settings.kubernetes]\n    node-labels = '<ud:v|json>'\n"


@pytest.mark.parametrize("manifest, values, line, code, words", [
    ("post:\n- content: |\n    #!/bin/sh\n    echo <ud:v>\n", "v: [1]", 4, "wrong-value-type", "add |json"),
    ("post:\n- content: |\n    #cloud-config\n    a: [<ud:v>\n", "v: 1", 4, "syntax", "closing bracket"),
    (SETTING, "v: {a: null}", 5, "wrong-value-type", "TOML cannot say"),
    ("target: bottlerocket\noutput: {gzip: parts}\n", "", 2, "unsupported-gzip", "use gzip whole"),
    ("via: karpenter\noutput: {base64: true}\n", "", 2, "unsupported-input", "not as base64"),
    ("version: 1\npersist: true\n", "", 2, "unsupported-input", "x-shellscript-per-boot"),
    ("post:\n- template: proxy\n", "", 2, "missing-field", 'needs the input "url"'),
    ("post:\n- template: proxy\n  with: {url: [a]}\n", "", 3, "wrong-value-type", "a list, not text"),
    ("target: talos\npost:\n- content: '{apiVersion: v1alpha1, kind: HostnameConfig, hostname: a}'\n"
     "- content: '[{op: add, path: /machine/type, value: worker}]'\n", "", 4, "patch-no-match", "could add to"),
])
def test_a_mistake_gets_one_located_error(tmp_path, manifest, values, line, code, words):
    write(tmp_path, {"m.yaml": manifest, "v.yaml": values})
    done = run("-f=m.yaml", "--values=v.yaml", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, b"")
    [error] = [text for text in done.stderr.splitlines() if ": error: " in text]
    assert error.startswith(f"m.yaml:{line}:") and error.endswith(f"[{code}]") and words in done.stderr
