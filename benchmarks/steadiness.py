"""The command that checks that no verdict depends on the machine's load."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import click
from gradeline_pipeline import Grader, read_assignment
from gradeline_sdk import Files, Result

from .workload import EXAMPLES

CORES = len(os.sched_getaffinity(0))
EXAMPLE = EXAMPLES / "java-small-streak"
CHAIN = b"""
title = "Steadiness"
points = 100
steps = [
    {use = "java.compile"},
    {use = "java.student-tests", test_seconds = 1},
    {use = "java.coverage"},
    {use = "java.reference-tests", test_seconds = 1},
]
"""
REFUSAL = 'throw new IllegalArgumentException("The goal must be at least 1 minute");'
"""Few tests reach this line of the example, so a fault that replaces it is graded quickly."""
SPINNER = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): sum(range(10**6))"


@dataclass(frozen=True)
class Kind:
    name: str
    statements: str
    faults: frozenset[str] = frozenset()
    """The verdicts other than `passed` that its tests must get."""


RIGHT = Kind("right", REFUSAL)
WRONG = Kind("wrong", "goalMinutes = 1;", frozenset({"failed"}))
HEAVY = Kind(
    "heavy",
    "long mixed = 1; for (int n = 0; n < 80_000_000; n++) { mixed = mixed * 31 + n; }"
    'throw new IllegalArgumentException("" + mixed);',
)
LOOP = Kind("loop", "while (true) { }", frozenset({"timeout"}))
EXIT = Kind("exit", "System.exit(0);", frozenset({"error"}))
FLOOD = Kind("flood", 'while (true) { System.out.print("x".repeat(9999)); }', frozenset({"error"}))
MIX = [HEAVY, LOOP, EXIT, FLOOD, *[WRONG, RIGHT] * 10, HEAVY]


def verdicts(result: Result) -> dict[str, object]:
    found: dict[str, object] = {"score": result.score}
    for step in result.steps:
        found[step.use] = step.fraction
        found |= {f"{step.use} {test.group} {test.name}": test.status for test in step.tests}
    return found


def differences(idle: Sequence[Result], busy: Sequence[Result]) -> list[str]:
    lines = []
    for number, pair in enumerate(zip(idle, busy, strict=True)):
        before, after = map(verdicts, pair)
        lines += [
            f"Submission {number}, {name}: {before.get(name)} idle, {after.get(name)} busy"
            for name in before | after
            if before.get(name) != after.get(name)
        ]
    return lines


def compare(grader: Grader, count: int) -> list[str]:
    """Grades the same submissions twice, and describes each verdict that differs."""
    given = {"assignment.toml": CHAIN}
    for folder in ("solution", "reference"):
        given |= {f"{folder}/{name}": content for name, content in _read(folder).items()}
    assignment = read_assignment(given)
    grader.prepare(assignment, wait=True)

    def grade(number: int) -> Result:
        return grader.grade(assignment, _submission(number))

    def grade_all(label: str) -> list[Result]:
        started = time.monotonic()
        with ThreadPoolExecutor(CORES) as pool:
            results = list(pool.map(grade, range(count)))
        click.echo(f"{label}: {count} submissions in {time.monotonic() - started:.0f} s", err=True)
        return results

    idle = grade_all("Idle")
    for number, result in enumerate(idle):
        _check_kind(MIX[number % len(MIX)], result)
    with every_core_busy():
        return differences(idle, grade_all("Busy"))


def _read(folder: str) -> Files:
    return {path.name: path.read_bytes() for path in (EXAMPLE / folder).glob("*.java")}


def _submission(number: int) -> Files:
    files, kind = _read("solution"), MIX[number % len(MIX)]
    statements = f"int submission = {number}; {kind.statements}"
    source = files["Streak.java"].replace(REFUSAL.encode(), statements.encode())
    return {**files, "Streak.java": source}


def _check_kind(kind: Kind, result: Result) -> None:
    """Two runs that went wrong in the same way would agree too."""
    found = {str(test.status) for step in result.steps for test in step.tests}
    if found != {"passed", *kind.faults}:
        raise click.ClickException(f"A {kind.name} submission got {found}. {result.message}")


@contextmanager
def every_core_busy() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(CORES):
            argv = [sys.executable, "-c", SPINNER, str(os.getpid())]
            stack.callback(stack.enter_context(subprocess.Popen(argv)).kill)
        yield


@click.command(context_settings={"show_default": True})
@click.option("--count", type=click.IntRange(1), default=200, help="Submissions in each run.")
def main(count: int) -> None:
    """Grade mixed submissions idle, and again with every core busy. Fail if a verdict differs."""
    with Grader(lambda message: click.echo(message, err=True)) as grader:
        if lines := compare(grader, count):
            raise click.ClickException("\n".join(["Load changed these verdicts.", *lines]))
    click.echo(f"No verdict of {count} submissions differs, on {CORES} cores.")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.steadiness")
