"""Runs each folder of golden/. With UD_UPDATE=1 it rewrites what they expect."""

import os

import pytest
from support import ROOT, run

CASES = sorted(path.parent for path in (ROOT / "golden").glob("*/args"))


def arguments(case):
    return (case / "args").read_text("utf-8").splitlines()


def expected(case, name, default=b""):
    return (case / name).read_bytes() if (case / name).exists() else default


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_golden(case):
    done = run(*arguments(case), cwd=case, stdin=expected(case, "stdin"))
    actual = {"stdout": done.stdout, "stderr": done.stderr.encode(),
              "status": b"%d\n" % done.returncode}
    for name, default in ("stderr", b""), ("status", b"0\n"), ("stdout", b""):
        if os.environ.get("UD_UPDATE"):
            (case / name).unlink(missing_ok=True)
            if actual[name] != default or name == "stdout":
                (case / name).write_bytes(actual[name])
        assert actual[name] == expected(case, name, default), name
    if done.returncode == 0 and arguments(case)[0].startswith("-"):
        compared = run(*arguments(case), "--golden", "stdout", cwd=case,
                       stdin=expected(case, "stdin"))
        assert compared.returncode == 0, compared.stderr
