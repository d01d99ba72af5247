"""Input past each limit is refused, briefly. bench/run limits measures what that costs."""

import pytest
import support
from oversized import CASES, OTHER_FILES
from support import run, write

# One for each limit that is cheap to reach; the others make inputs of many megabytes.
QUICK = {"size: part", "size: gzip bomb", "size: aliases of a long text", "parts: manifest",
         "parts: MIME", "depth: JSON values", "layers: gzip", "nodes: aliases",
         "nodes: aliases in values", "nodes: Talos copies", "nodes: JSON values"}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in CASES])
def test_input_past_a_limit_is_refused(name, tmp_path, monkeypatch):
    # Under the sanitizers the large inputs would take minutes; scripts/test makes both builds.
    optimised = support.ROOT / "build" / "udcompose"
    if name not in QUICK and optimised.exists():
        monkeypatch.setattr(support, "PROGRAM", str(optimised))
    line, make = CASES[name]
    data = make()
    write(tmp_path, {"input": data, **OTHER_FILES})
    done = run(*line.split(), cwd=tmp_path, stdin=b"" if "input" in line else data)
    (tmp_path / "input").unlink()
    assert (done.returncode, done.stdout) == (1, b"")
    assert "over the limit of" in done.stderr and "[too-large]" not in done.stderr
    assert len(done.stderr) < 2000


@pytest.mark.slow
@pytest.mark.parametrize("head, item, tail", [("a:\n", "- 0\n", "- 0\n"), ('{"a": [', "0,", "0]}")])
def test_the_limit_of_nodes_is_exact(head, item, tail, tmp_path):
    for nodes, status in (1_000_000, 0), (1_000_001, 1):
        write(tmp_path, {"values": head + item * (nodes - 4) + tail})
        done = run("--values", "values", cwd=tmp_path)
        assert (done.returncode, "[limit]" in done.stderr) == (status, status == 1)
