"""Running, talking to and closing a command."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from gradeline_sdk import Budget, Command, Ending, Folder, GraderError

from tests.sandbox.support import marker, run, shell, sleepers
from tests.support.waiting import wait_for


def test_files_streams_and_exit_code_pass_through(sandbox):
    script = b"""#!/usr/bin/env bash
        cat /dev/stdin; echo -n \xc3\xa9 | wc -m >/dev/stderr
        echo more >>data/in.txt; mv data/in.txt data/out.txt; exit 3
    """
    files = {"go.sh": script, "data/in.txt": b"some\n"}
    stdin = os.urandom(2**20)
    done = run(sandbox, Command(argv=("./go.sh",)), files, stdin, None, ["*.sh"], ["*.txt"])
    assert (done.exit_code, done.limit, done.stderr) == (3, None, b"1\n")
    assert done.stdout == stdin
    assert done.files == {"data/out.txt": b"some\nmore\n"}


def test_a_missing_program_is_an_exit_code(sandbox):
    done = run(sandbox, Command(argv=("nonesuch",)), stdin=bytes(2**20))
    assert done.exit_code == 127
    assert b"nonesuch" in done.stderr


def test_an_ending_stays_and_its_files_can_be_read(sandbox):
    process = sandbox.start(shell("cat >copy; echo oops >&2; printf 'a\\nb'; kill -SEGV $$"), False)
    process.send(b"text")
    process.close_input()
    ending = Ending(exit_code=139, stderr=b"oops\n")
    assert [process.read_line() for _ in range(4)] == [b"a\n", b"b", ending, ending]
    process.send(b"late")
    assert process.get(["copy"]) == {"copy": b"text"}
    process.close()
    process.close()


def test_a_process_outlives_its_thread_and_another_thread_can_close_it(sandbox):
    seconds = marker()
    with ThreadPoolExecutor(1) as starter:
        process = starter.submit(sandbox.start, shell(f"head -1; sleep {seconds}"), False).result()
    process.send(b"alive\n")
    assert process.read_line() == b"alive\n"
    wait_for(lambda: sleepers(seconds))
    threading.Timer(0.05, process.close).start()
    assert process.read_line() == Ending(exit_code=137)
    wait_for(lambda: not sleepers(seconds))


def test_closing_leaves_no_process_descriptor_or_child(open_sandbox):
    seconds, me = marker(), psutil.Process()
    children, fds = set(me.children()), me.num_fds()
    with open_sandbox() as sandbox:
        sandbox.start(shell(f"sleep {seconds}"), False)
        sandbox.warm_up(shell(f"sleep {seconds}"), False)
        wait_for(lambda: len(sleepers(seconds)) == 2)
    wait_for(lambda: not sleepers(seconds) and me.num_fds() <= fds)
    assert set(me.children()) <= children
    with pytest.raises(GraderError, match="closed"):
        run(sandbox, "true")


def test_a_build_runs_once_for_its_inputs(sandbox):
    command = shell(
        "head -c 16 /dev/urandom >out/random; cp input out/; mkdir -p a/out; : >a/out/x"
    )
    first, second = {"input": os.urandom(8)}, {"input": os.urandom(8)}
    with ThreadPoolExecutor(3) as pool:
        built = list(
            pool.map(lambda f: sandbox.build(command, f, Budget()), [first, first, second])
        )
    assert built[0] == built[1] != built[2]
    listing = Command(argv=("ls", "/mnt/built"), mounts={"built": built[0]})
    assert run(sandbox, listing).stdout == b"input\nrandom\n"


def test_a_failed_build_raises_with_its_output(sandbox):
    with pytest.raises(GraderError, match=r"exit code 2\.\nfirst\nsecond"):
        sandbox.build(shell("echo first; echo second >&2; exit 2"), {}, Budget())


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"argv": ()}, "start with a program"),
        ({"argv": ("echo", "a\0b")}, "NUL"),
        ({"env": {"A=B": ""}}, "name of a variable"),
        ({"mounts": {"../usr": Folder(digest="0" * 64)}}, "plain relative path"),
        ({"mounts": {"data": Folder(digest="0" * 64)}}, "not in this machine's cache"),
    ],
)
def test_a_malformed_command_is_refused(sandbox, fields, message):
    with pytest.raises(GraderError, match=message):
        run(sandbox, Command(**{"argv": ("true",)} | fields))
