"""Output replaces no input and no log, and a signal leaves all of a batch or none of it."""

import itertools
import json
import os
import shutil
import signal
import socket
import subprocess

import pytest
from programs import program
from support import PROGRAM, output, run, write

SIGNAL_FAULT = 2
SCRIPT = "#!/bin/sh\necho hello\n"
CLUSTER = json.dumps({"name": "a", "endpoint": "https://a.example.com",
                      "certificateAuthority": {"data": "YQ=="},
                      "kubernetesNetworkConfig": {"serviceIpv4Cidr": "10.100.0.0/16"}})
FILES = {
    "s.sh": SCRIPT,
    "v.sh": "#!/bin/sh\necho <ud:v|sh>\n",
    "token": "secret",
    "values.yaml": "v: 1\n",
    "cluster.json": CLUSTER,
    "m.yaml": "post: [{file: s.sh}]\n",
    "groups.yaml": "post: [{file: s.sh}]\ngroups: {a: {}, s.sh: {}, z: {}}\n",
    "own.yaml": "groups: {token: {}, b: {post: [{file: s.sh}]}, s.sh: {}}\n",
    "two.yaml": "post: [{file: s.sh}]\ngroups: {a: {}, b: {}}\n",
}


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes()
            for path in folder.rglob("*")}


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, FILES)
    return tmp_path


def assert_refused(folder, line, **streams):
    before = contents(folder)
    done = subprocess.run([PROGRAM, *line.split()], cwd=folder, stderr=subprocess.PIPE, text=True,
                          **streams)
    assert done.returncode == 2, done.stderr
    assert done.stderr.count("[usage]") == 1 and "replace one of the inputs" in done.stderr
    assert contents(folder) == before


@pytest.mark.parametrize("line", [
    "--post s.sh -o s.sh", "--post s.sh -o ./s.sh", "--post s.sh -o soft", "--post soft -o s.sh",
    "--post s.sh -o hard", "-f m.yaml -o s.sh", "-f m.yaml -o ./m.yaml",
    "-f m.yaml --golden s.sh --update", "--post s.sh --golden s.sh --update",
    "--post v.sh --set-file v=token -o token", "--post v.sh --values values.yaml -o ./values.yaml",
    "--cluster cluster.json --allow bad-certificate -o ./cluster.json",
    "-f groups.yaml --out-dir .", "-f groups.yaml --out-dir new/..", "-f own.yaml --out-dir .",
    "-f groups.yaml --group s.sh --out-dir .", "-f groups.yaml --golden . --update",
    "--post v.sh -o ./v.sh", "--post absent -o absent", "--post v.sh --golden v.sh --update",
    "--post s.sh --golden s.sh --update -o token",
])
def test_output_never_replaces_an_input(folder, line):
    (folder / "soft").symlink_to("s.sh")
    os.link(folder / "s.sh", folder / "hard")
    assert_refused(folder, line)


@pytest.mark.parametrize("line, status", [
    ("--post s.sh -o s.sh", 2), ("--post s.sh -o absent/out", 3), ("--post s.sh --out-dir out", 2),
    ("--post s.sh --into values.yaml", 1), ("-f groups.yaml --group s.sh --out-dir .", 2),
])
def test_a_failed_output_leaves_the_golden_file(folder, line, status):
    write(folder, {"expected": "old"})
    before = contents(folder)
    done = run(*line.split(), "--golden", "expected", "--update", cwd=folder)
    assert done.returncode == status, done.stderr
    assert contents(folder) == before


def test_a_redirected_stream_is_the_file_behind_it(folder):
    with open(folder / "s.sh") as script:
        assert_refused(folder, "--post - -o s.sh", stdin=script)
    with open(folder / "s.sh", "a") as script:
        assert_refused(folder, "--post s.sh -o /dev/stdout", stdout=script)


def test_force_does_not_extract_over_the_input(folder):
    output("--post", "s.sh", "-o", "udcompose.yaml", cwd=folder)
    assert_refused(folder, "extract udcompose.yaml --out-dir . --force")


def test_a_copy_a_device_and_a_golden_file_may_be_written(folder):
    shutil.copy(folder / "s.sh", folder / "copy")
    output("--post", "s.sh", "-o", "copy", cwd=folder)
    output("--post", "s.sh", "--golden", "copy", "-o", "copy", cwd=folder)
    assert (folder / "copy").read_bytes() == output("--post", "s.sh", cwd=folder)
    output("--post", "v.sh", "--set-file", "v=/dev/null", "-o", "/dev/null", cwd=folder)
    assert "needs a manifest with groups" in run("-f", "m.yaml", "--out-dir=.", cwd=folder).stderr


@pytest.mark.parametrize("redirect", [">", ">>"])
@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/stderr", "/dev/fd/3", "/dev//fd/./1", "link",
                                  "/proc/self/fd/1"])
def test_a_descriptor_is_written_where_the_shell_left_it(folder, path, redirect):
    if path.startswith("/proc") and not os.path.exists(path):
        pytest.skip("this system has no /proc")
    write(folder, {"log": "old\n"})
    (folder / "link").symlink_to("/dev/stdout")
    script = f'{{ echo before; "$0" --post s.sh -o {path}; echo after; }} {redirect}log 2>&1 3>&1'
    subprocess.run(["sh", "-ec", script, PROGRAM], cwd=folder, check=True)
    old = b"old\n" if redirect == ">>" else b""
    data = output("--post", "s.sh", cwd=folder)
    assert (folder / "log").read_bytes() == old + b"before\n" + data + b"after\n"


@pytest.mark.skipif(not os.path.exists("/proc/self/fd"), reason="this system has no /proc")
def test_the_log_of_another_process_is_appended_to(folder):
    write(folder, {"log": "old\n"})
    with open(folder / "log", "a") as log:
        output("--post", "s.sh", "-o", f"/proc/{os.getpid()}/fd/{log.fileno()}", cwd=folder)
    assert (folder / "log").read_bytes() == b"old\n" + output("--post", "s.sh", cwd=folder)


def test_a_descriptor_may_be_a_socket_and_a_number_may_be_a_file(folder):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        subprocess.run([PROGRAM, "--post", "s.sh", "-o", "/dev/stdout"], cwd=folder, stdout=theirs,
                       check=True)
        assert output("--post", "s.sh", "-o", "1", cwd=folder) == b""
        assert ours.recv(4096) == (folder / "1").read_bytes()


@pytest.mark.parametrize("number, line", [
    (signal.SIGINT, "-f two.yaml --out-dir out"), (signal.SIGTERM, "-f two.yaml --out-dir out/new"),
    (signal.SIGHUP, "--post s.sh -o out/a"), (signal.SIGTERM, "extract s.sh --out-dir out"),
])
def test_a_signal_at_any_file_operation_leaves_all_or_none(folder, number, line):
    outcomes = []
    for after in itertools.count():
        shutil.rmtree(folder / "out", ignore_errors=True)
        write(folder, {"stdin": "", "out/a": "old"})
        done = subprocess.run([program("faults"), *line.split()], cwd=folder, capture_output=True,
                              input=f"{SIGNAL_FAULT} {after} 0 {number:d}\n", text=True,
                              preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
        outcomes.append(contents(folder / "out"))
        if done.returncode != -number:
            break
    assert done.stdout.startswith("0 ") and after > 8
    none, whole = {"a": b"old"}, outcomes[-1]
    assert none != whole and [found for found in outcomes if found not in (none, whole)] == []


def test_a_signal_ends_the_wait_for_a_pipe(folder):
    write(folder, {"s.sh": SCRIPT + "echo more than a pipe holds\n" * 10_000, "out/a": "old"})
    os.mkfifo(folder / "out" / "b")
    with subprocess.Popen([PROGRAM, "-f", "two.yaml", "--max-size=0", "--out-dir=out"],
                          cwd=folder) as process, open(folder / "out" / "b"):
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert contents(folder / "out") == {"a": b"old", "b": False}
