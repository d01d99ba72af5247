"""The recorded and labelled cases of tests/cases, through tests/run-cases."""

import subprocess
import sys

import pytest
from support import PROGRAM, ROOT, shared

KINDS = ["provider", "eks-module", "nodeconfig", "cloud-config", "reports", "merge", "talos",
         "bottlerocket"]


def run_cases(kind, folder):
    done = subprocess.run([sys.executable, ROOT / "tests" / "run-cases", PROGRAM, kind, folder],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("kind", KINDS)
def test_cases(kind):
    run_cases(kind, ROOT / "tests" / "cases" / kind)


def test_upstream_examples_get_no_error():
    run_cases("outside", shared("outside"))
