"""Warm processes and services."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from gradeline_sandbox import services, warm
from gradeline_sdk import Budget, GraderError, ToolFailure

from tests.sandbox.support import marker, shell, sleepers
from tests.support.waiting import wait_for

EVALUATOR = 'echo ready; while read -r line; do eval "$line"; done'


def spare(seconds):
    return shell(f"sleep {seconds} & echo ready; exec cat")


def settle(sandbox, seconds, count):
    sandbox.wait_warm()
    wait_for(lambda: len(sleepers(seconds)) == count)


def evaluator(sandbox, **limits):
    command = shell(f"{EVALUATOR} # {marker()}", **limits)
    return lambda request, files=None, budget=None: sandbox.ask(
        command, request, files or {}, budget or Budget()
    )


def test_the_pool_keeps_what_one_submission_needs(sandbox):
    command = spare(seconds := marker())
    for _ in range(3):
        sandbox.warm_up(command, False)
        sandbox.replenish()
    settle(sandbox, seconds, 1)
    taken = [sandbox.start(command, True) for _ in range(2)]
    settle(sandbox, seconds, 2)
    for process in taken:
        process.send(b"first line\n")
        assert process.read_line() == b"first line\n"
        process.close()
    settle(sandbox, seconds, 0)
    sandbox.replenish()
    settle(sandbox, seconds, 2)


def test_the_pool_is_bounded(sandbox, monkeypatch):
    monkeypatch.setattr(warm, "MAX_SPARES", 2)
    old, new = marker(), marker()
    for _ in range(10):
        sandbox.warm_up(spare(old), False)
    settle(sandbox, old, 2)
    monkeypatch.setattr(warm, "MAX_COMMANDS", 1)
    sandbox.warm_up(spare(new), False)
    settle(sandbox, old, 0)
    settle(sandbox, new, 1)


def test_a_dead_spare_or_service_is_replaced_unnoticed(sandbox):
    seconds = marker()
    command = shell(f"sleep {seconds} & echo ready; exec cat")
    sandbox.warm_up(command, False)
    sandbox.warm_up(command, True)
    settle(sandbox, seconds, 2)
    for sleeper in sleepers(seconds):
        (main := sleeper.parent()).kill()
        wait_for(lambda main=main: not main.is_running())
    assert sandbox.ask(command, "hello", {}, Budget()) == "hello"
    process = sandbox.start(command, True)
    process.send(b"hello\n")
    assert process.read_line() == b"hello\n"
    process.close()


def test_a_command_that_never_gets_ready_is_the_graders_fault(sandbox):
    with pytest.raises(GraderError, match=r"exit code 4 before it was ready\.\nbroken") as raised:
        sandbox.start(shell("echo broken >&2; exit 4"), True)
    assert not isinstance(raised.value, ToolFailure)


def test_a_service_keeps_its_state_and_files_and_takes_turns(sandbox):
    ask = evaluator(sandbox)
    assert ask("n=0; cat a", {"a": b"first\n"}) == "first"
    assert ask("cat a", {"a": b"second\n"}) == "first"
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda i: ask(f"echo {i} $((n++))").split(), range(40)))
    assert [int(own) for own, _ in answers] == list(range(40))
    assert sorted(int(turn) for _, turn in answers) == list(range(40))


def test_a_service_that_fails_is_replaced(sandbox):
    ask = evaluator(sandbox)
    with pytest.raises(ToolFailure, match="exit code 9") as raised:
        ask("n=1; echo secret >&2; printf half; exit 9", {"a": b"kept\n"})
    assert "secret" in raised.value.details
    assert "secret" not in str(raised.value)
    with pytest.raises(ToolFailure, match="cpu limit"):
        ask("n=2; while :; do :; done", budget=Budget(cpu_seconds=0.05))
    assert ask("echo $n $(cat a)", {"a": b"kept\n"}) == "kept"


def test_a_service_that_grows_is_replaced_before_it_fails(sandbox, monkeypatch):
    monkeypatch.setattr(services, "GROWN_SHARE", 0.1)
    monkeypatch.setattr(services, "MAX_GIVEN_BYTES", 2**20)
    ask = evaluator(sandbox, memory_mb=100)
    assert ask("echo $((++n))") == "1"
    assert ask("printf -v big %12000000s; echo $((++n))") == "2"
    assert ask("echo $((++n))", {"big": bytes(2**21)}) == "1"
    assert ask("echo $((++n)) $(ls)") == "1"


def test_a_stray_line_is_not_the_next_answer(sandbox):
    ask = evaluator(sandbox)
    assert ask("cat both", {"both": b"answer\nstray\n"}) == "answer"
    assert ask("echo next") == "next"
