"""Each limit, against a real fault."""

import pytest
from gradeline_sdk import Budget, Ending, Limit

from tests.sandbox.support import marker, run, shell, sleepers
from tests.support.waiting import wait_for

SPIN = "while :; do :; done"
SHORT = Budget(cpu_seconds=0.1, wall_seconds=60)
FAULTS = {
    "loop": (SPIN, SHORT, Limit.CPU),
    "loop that prints": ("while :; do echo; done", SHORT, Limit.CPU),
    "loop in an orphan": (f"( ({SPIN}) & ); sleep 100", SHORT, Limit.CPU),
    "sleep": ("sleep 100", Budget(wall_seconds=0.1), Limit.WALL),
    "sleep with streams closed": (
        "exec sleep 100 <&- >&- 2>&-",
        Budget(wall_seconds=0.1),
        Limit.WALL,
    ),
    "fork bomb": ("f() { f | f & }; f; sleep 100", Budget(), Limit.PROCESSES),
    "memory": ("tail /dev/zero", Budget(), Limit.MEMORY),
    "memory in parts": (
        "for _ in 1 2 3 4; do head -c 30M /dev/zero | tail | sleep 100 & done; wait",
        Budget(),
        Limit.MEMORY,
    ),
    "one big file": ("cat /dev/zero >file", Budget(), Limit.DISK),
    "many files": ("while :; do printf %99999s >$((n++)); done", Budget(), Limit.DISK),
    "empty files": ("while :; do : >$((n++)); done", Budget(), Limit.DISK),
    "all folders together": (
        "head -c 800K /dev/zero | tee file /tmp/file >/dev/shm/file",
        Budget(),
        Limit.DISK,
    ),
    "output": ("yes", Budget(output_mb=1), Limit.OUTPUT),
    "one endless line of errors": ("cat /dev/zero >&2", Budget(output_mb=1), Limit.OUTPUT),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_the_name_of_its_limit(sandbox, fault):
    script, budget, limit = FAULTS[fault]
    done = run(sandbox, shell(script, memory_mb=64, processes=24, disk_mb=2), budget=budget)
    assert done.limit is limit
    assert len(done.stdout) + len(done.stderr) <= budget.output_mb * 2**20 + 1


def test_staying_just_within_every_limit_is_no_fault(sandbox):
    script = """
        head -c 2000K /dev/zero >file
        for _ in {1..9}; do sleep 0.1 & done; wait
        head -c 40M /dev/zero | tail | wc -c >/dev/null
        head -c 1M /dev/zero
    """
    command = shell(script, memory_mb=64, processes=10, disk_mb=2)
    done = run(sandbox, command, {"given": bytes(5 * 2**20)}, budget=Budget(output_mb=1))
    assert (done.exit_code, done.limit, len(done.stdout)) == (0, None, 2**20)


def test_a_program_that_load_slows_down_is_not_taken_for_a_sleeper(sandbox, monkeypatch):
    monkeypatch.setattr(Budget, "wall_limit", 0.1)
    monkeypatch.setattr("gradeline_sandbox.process.MAX_SLOWDOWN", 1000)
    process = sandbox.start(shell(f"{SPIN} & echo; wait"), False)
    wait_for(lambda: process.read_line() == b"\n" or process.allow(Budget()))
    for wall_seconds, limit in [(None, Limit.CPU), (0.1, Limit.WALL)]:
        process.allow(Budget(cpu_seconds=0.3, wall_seconds=wall_seconds))
        start_seconds = process.cpu_seconds()
        wait_for(lambda start=start_seconds: process.cpu_seconds() > start + 0.02)
        assert process.read_line() is limit
    process.close()


def test_a_process_left_behind_is_named_and_ended(sandbox):
    seconds = marker()
    done = run(sandbox, f"(sleep {seconds} &); echo done")
    assert (done.exit_code, done.limit, done.stdout) == (0, Limit.PROCESSES, b"done\n")
    wait_for(lambda: not sleepers(seconds))


def test_a_helper_that_ends_with_the_program_is_not_left_behind(sandbox):
    done = run(sandbox, "exec 3> >(cat); echo bye >&3")
    assert (done.limit, done.stdout) == (None, b"bye\n")


def test_a_spent_budget_can_be_replaced(sandbox):
    process = sandbox.start(shell(f"echo one; read; echo two; {SPIN}"), False)
    assert process.read_line() == b"one\n"
    process.allow(Budget(wall_seconds=0.05))
    assert [process.read_line(), process.read_line()] == [Limit.WALL, Limit.WALL]
    process.allow(SHORT)
    process.send(b"\n")
    assert [process.read_line(), process.read_line()] == [b"two\n", Limit.CPU]
    process.allow(SHORT)
    assert process.read_line() is Limit.CPU
    assert process.cpu_seconds() > 0.2
    process.close()


def test_lines_within_the_output_budget_come_first_and_none_is_lost(sandbox):
    process = sandbox.start(shell("read; seq 1000 1003"), False)
    process.allow(Budget(output_mb=12 / 2**20))
    process.send(b"\n")
    assert [process.read_line() for _ in range(3)] == [b"1000\n", b"1001\n", Limit.OUTPUT]
    process.allow(Budget())
    assert [process.read_line() for _ in range(3)] == [b"1002\n", b"1003\n", Ending(exit_code=0)]
    process.close()


def test_used_counts_from_the_last_allow(sandbox):
    process = sandbox.start(shell("read; cat /dev/zero >file; read", disk_mb=1), False)
    assert not any(map(process.used, Limit))
    process.send(b"\n")
    wait_for(lambda: process.used(Limit.DISK))
    wait_for(lambda: len(process.get(["file"])["file"]) == 2**20 + 4096)
    process.allow(Budget())
    assert not process.used(Limit.DISK)
    process.close()


def test_memory_is_limited_while_nobody_reads(sandbox):
    process = sandbox.start(
        shell("read; head -c 200M /dev/zero | tail | sleep 100", memory_mb=32), False
    )
    process.send(b"\n")
    wait_for(lambda: process.used(Limit.MEMORY))
    assert process.read_line().limit is Limit.MEMORY
    process.close()


def test_a_program_gives_way_to_the_server_and_cannot_take_that_back(sandbox):
    assert int(run(sandbox, shell("nice -n -10 nice")).stdout) >= 5
