"""Timing whole commands, and printing tables."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "inputs"


def median_times(commands: Sequence[str], rounds: int, runs: int,
                 env: dict[str, str] | None = None) -> list[float]:
    """Median wall seconds of each command. They take turns, so that a slow spell hits them all."""
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.NamedTemporaryFile() as report:
        for _ in range(rounds):
            subprocess.run(["hyperfine", "-N", "--style=none", f"--warmup={1 + runs // 10}",
                            f"--runs={runs}", f"--export-json={report.name}", *commands],
                           check=True, stderr=subprocess.DEVNULL, env=env)
            for kept, result in zip(times, json.loads(Path(report.name).read_text())["results"]):
                kept.extend(result["times"])
    return [statistics.median(kept) for kept in times]


def peak_megabytes(command: Sequence[str]) -> float:
    """The largest resident size of one run, whatever its exit status."""
    with tempfile.NamedTemporaryFile() as report:
        subprocess.run(["/usr/bin/time", "-f", "%M", "-o", report.name, *command],
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return int(Path(report.name).read_text().split()[-1]) * 1024 / 1e6


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n## {title}\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds * 1000:.0f} ms"
