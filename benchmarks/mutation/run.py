"""What one tool found and how long it took, and Gradeline as such a tool."""

import re
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import click
from gradeline_pipeline import Grader, read_assignment, read_upload
from gradeline_sdk import Files

SETTINGS = """\
title = "Mutation"
[[steps]]
use = "{prefix}.compile"
[[steps]]
use = "{prefix}.mutation"
points = 1
goal = 100
"""


@dataclass(frozen=True, kw_only=True)
class Run:
    mutants: int
    survivors: int
    """With those that no test runs."""
    lines: set[tuple[str, int]]
    """The file's name and the line of each survivor."""
    seconds: float
    loop_seconds: float = 0
    """Of another tool: only its running of the mutants, without its start or its first test run."""
    remark: str = ""


def gradeline(grader: Grader, prefix: str, files: Files, libraries: Files, *, spare: bool) -> Run:
    """Compiles too. Without `spare`, the time includes starting the process that runs the tests."""
    folder = {f"lib/{path}": content for path, content in libraries.items()}
    folder["assignment.toml"] = SETTINGS.format(prefix=prefix).encode()
    assignment = read_assignment(folder)
    if spare:
        grader.prepare(assignment, wait=True)
    started = time.perf_counter()
    upload = read_upload(list(files.items()), assignment)
    result = grader.grade(assignment, upload, replenish=False)
    seconds = time.perf_counter() - started
    outcome = result.steps[-1] if result.steps else None
    if not outcome or not (counts := re.search(r"(\d+) of (\d+) .*?\. .*?\.", outcome.summary)):
        raise click.ClickException(outcome.summary if outcome else result.message)
    return Run(
        mutants=int(counts[2]),
        survivors=int(counts[2]) - int(counts[1]),
        lines={(PurePosixPath(it.file).name, it.line or 0) for it in outcome.findings},
        seconds=seconds,
        remark=outcome.summary[counts.end() :].strip(),
    )


def timed(argv: Sequence[str | Path], folder: Path, loop_starts: str) -> tuple[float, float]:
    """The seconds that a command takes: in all, and from when it prints some words."""
    started = looping = time.perf_counter()
    with subprocess.Popen(
        argv, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        lines = []
        for line in process.stdout or ():
            lines.append(line)
            looping = time.perf_counter() if loop_starts in line else looping
    if process.returncode:
        raise click.ClickException(f"{argv[0]} failed:\n{''.join(lines[-30:])}")
    return time.perf_counter() - started, time.perf_counter() - looping


def progress(message: str) -> None:
    click.echo(message, err=True)
