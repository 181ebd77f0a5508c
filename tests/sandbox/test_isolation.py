"""What a command can and can't reach."""

import os
import socket

import pytest
from gradeline_sandbox import cache_dir
from gradeline_sdk import Budget, Command, Ending, GraderError

from tests.sandbox.support import REPOSITORY, run, shell


def test_it_cannot_reach_a_server_on_the_hosts_loopback(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        done = run(sandbox, f"cat /proc/net/dev; echo hello >/dev/tcp/127.0.0.1/{port}")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert b"Connection refused" in done.stderr
    assert b"eth" not in done.stdout


def test_it_sees_only_its_own_variables(sandbox, monkeypatch):
    monkeypatch.setenv("DATABASE_PASSWORD", "hunter2")
    done = run(sandbox, Command(argv=("env",), env={"GREETING": "a b\t$(c)"}))
    assert dict(line.split("=") for line in done.stdout.decode().splitlines()) == {
        "PATH": "/toolchain/bin:/usr/bin",
        "HOME": "/work",
        "TMPDIR": "/tmp",
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
        "GREETING": "a b\t$(c)",
    }
    assert b"hunter2" not in run(sandbox, "cat /proc/[0-9]*/environ").stdout


def test_it_sees_no_files_of_the_host_or_of_another_sandbox(sandbox, tmp_path):
    neighbour = sandbox.start(shell("touch mine /tmp/mine /dev/shm/mine; echo; read"), False)
    neighbour.read_line()
    paths = f"{tmp_path} {REPOSITORY}/pyproject.toml {cache_dir()} /home /etc/shadow /var"
    done = run(sandbox, f"ls -d {paths} {{/work,/tmp,/dev/shm,/mnt}}/*")
    neighbour.close()
    assert done.stdout == b""


def test_it_has_no_privileges_and_writes_only_its_own_folders(sandbox):
    script = """
        for folder in / /usr /etc /dev /mnt /mnt/data /work /tmp /dev/shm; do
            touch $folder/new 2>/dev/null && echo $folder
        done
        cat /mnt/data/a/b; id -u; id -G; ls /proc/self/fd; cat /proc/self/status >&2
    """
    mounts = {"data": sandbox.store({"a/b": b"stored\n"})}
    done = run(sandbox, Command(argv=("sh", "-c", script), mounts=mounts))
    words = done.stdout.decode().split()
    assert words[:4] == ["/work", "/tmp", "/dev/shm", "stored"]
    assert "0" not in words[4:6]
    assert words[6:] == ["0", "1", "2", "3"]
    for fact in (b"CapPrm:\t" + b"0" * 16, b"NoNewPrivs:\t1", b"Seccomp:\t2"):
        assert fact in done.stderr


def test_get_takes_regular_files_only_and_no_more_than_fit_the_disk(sandbox, tmp_path):
    (tmp_path / "secret").write_text("secret")
    script = f"""
        ln -s {tmp_path}/secret link; ln -s {tmp_path} folder; ln -s real inner; mkfifo pipe
        echo real >real; touch $'\\xff'; mkdir -p $(printf 'd/%.0s' {{1..300}})
        mkdir sparse; truncate -s 1M sparse/{{1..50}}
    """
    files = run(sandbox, shell(script, disk_mb=1), collect=["*"]).files
    assert {path for path in files if not path.startswith("sparse/")} <= {"real"}
    assert sum(map(len, files.values())) <= 3 * 2**20


def test_put_follows_no_link(sandbox, tmp_path):
    (tmp_path / "file").write_text("untouched")
    script = f"ln -s {tmp_path}/file file; ln -s {tmp_path} folder; mkfifo pipe; echo; read"
    process = sandbox.start(shell(f"{script}; cat file folder/new pipe"), False)
    process.read_line()
    process.put({"file": b"1", "folder/new": b"2", "pipe": b"3"})
    process.send(b"\n")
    assert [process.read_line(), process.read_line()] == [b"123", Ending(exit_code=0)]
    for path in ("../out", "/etc/out", "a//b", ""):
        with pytest.raises(GraderError, match="plain relative path"):
            process.put({path: b""})
    process.close()
    assert os.listdir(tmp_path) == ["file"]  # noqa: PTH208
    assert (tmp_path / "file").read_text() == "untouched"


def test_killing_all_it_can_ends_only_its_own_sandbox(sandbox):
    neighbour = sandbox.start(shell("cat"), False)
    assert run(sandbox, "kill -9 -1; kill -9 $$").exit_code == 137
    neighbour.send(b"alive\n")
    assert neighbour.read_line() == b"alive\n"
    neighbour.close()


def test_what_it_does_to_its_supervisor_lifts_no_limit(sandbox):
    script = "yes $'\\xff' >/proc/$PPID/fd/3; true >/proc/1/mem && echo opened; sleep 100"
    done = run(sandbox, script, budget=Budget(wall_seconds=0.3))
    assert done.exit_code == 137
    assert done.stdout == b"" or sandbox.backend == "docker"
