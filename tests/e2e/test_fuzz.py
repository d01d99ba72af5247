"""Replays the fuzzers' corpus, and as a slow test fuzzes briefly from a fixed seed."""

import shutil

import pytest
from programs import program, succeed
from support import ROOT, missing

FUZZ = ROOT / "tests" / "fuzz"
TARGETS = sorted(path.name for path in (FUZZ / "corpus").iterdir())
# The targets that stop at a parser run many times faster than those that run a whole command.
RUNS = {"toml": 40000, "yaml": 10000, "shell": 40000, "powershell": 40000, "query": 20000}


@pytest.mark.parametrize("target", TARGETS)
def test_the_corpus_keeps_its_properties(target):
    inputs = sorted(map(str, (FUZZ / "corpus" / target).iterdir()))
    assert inputs[-1] in succeed(program("fuzz"), f"--target={target}", *inputs)


@pytest.mark.slow
def test_a_short_run_finds_nothing(tmp_path):
    if not shutil.which("clang") and not shutil.which("apt-get"):
        missing("clang")
    succeed(ROOT / "scripts" / "fuzz", "0")
    for target in TARGETS:
        runs = RUNS.get(target, 4000)
        (tmp_path / target).mkdir()
        log = succeed(ROOT / "build-fuzz" / "tests" / "fuzz", f"--target={target}", "-seed=1",
                      f"-runs={runs}", "-max_len=2048", "-reload=0", "-close_fd_mask=2",
                      f"-dict={FUZZ / 'words.dict'}", target, FUZZ / "corpus" / target,
                      cwd=tmp_path)
        assert f"Done {runs} runs" in log
