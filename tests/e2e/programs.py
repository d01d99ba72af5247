"""The programs of tests/faults and tests/fuzz, which a build with UD_TESTS puts beside the command."""

import subprocess
from pathlib import Path

from support import PROGRAM, missing


def program(name):
    path = Path(PROGRAM).parent / "tests" / name
    return str(path) if path.exists() else missing(f"{path}, from a Linux build with UD_TESTS,")


def succeed(*command, **options):
    """Runs a command that must succeed, and gives all that it printed."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          stdin=subprocess.DEVNULL, text=True, errors="replace", **options)
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout
