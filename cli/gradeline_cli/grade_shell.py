"""`gradeline grade --shell`: joins this terminal to a shell in a step's sandbox."""

import os
import select
import shutil
import signal
import sys
import termios
import tty
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

import click
from gradeline_pipeline import Assignment, Grader
from gradeline_pipeline.replay.shell import open_shell
from gradeline_sandbox import Terminal
from gradeline_sdk import Files

from .grade_progress import say

POLL_SECONDS = 0.1
CHUNK_BYTES = 4096
END_OF_INPUT = b"\nexit\n"


def step_index(assignment: Assignment, wanted: str) -> int:
    """By its number, or else by its name or title."""
    for index, step in enumerate(assignment.steps):
        if wanted.lower() in (str(index + 1), step.use, step.title.lower()):
            return index
    steps = ", ".join(f"{number} ({it.use})" for number, it in enumerate(assignment.steps, 1))
    raise click.UsageError(f"--shell names no step. The steps are: {steps or 'none'}.")


def shell(
    grader: Grader, assignment: Assignment, files: Files, index: int, variables: Mapping[str, str]
) -> int:
    """Returns the shell's exit status."""
    with closing(open_shell(grader, assignment, files, index, _size(), variables)) as terminal:
        say(
            f"This is the sandbox of step {index + 1}. $STEP_COMMAND is the last that it ran. "
            "Nothing that you change is kept. Type exit to leave."
        )
        signal.signal(signal.SIGWINCH, lambda *_: terminal.resize(*_size()))
        with _raw_input():
            return _relay(terminal)


def _size() -> tuple[int, int]:
    columns, rows = shutil.get_terminal_size()
    return rows, columns


@contextmanager
def _raw_input() -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    settings = termios.tcgetattr(sys.stdin)
    tty.setraw(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, settings)


def _relay(terminal: Terminal) -> int:
    typed, keyboard = b"", [sys.stdin.fileno()]
    while (ending := terminal.poll()) is None:
        readable, writable, _ = select.select(
            [terminal.fd, *keyboard], [terminal.fd] if typed else [], [], POLL_SECONDS
        )
        if writable:
            with suppress(OSError):
                typed = typed[os.write(terminal.fd, typed) :]
        if keyboard and keyboard[0] in readable:
            chunk = os.read(keyboard[0], CHUNK_BYTES)
            typed, keyboard = typed + (chunk or END_OF_INPUT), keyboard if chunk else []
        _show(terminal)
    while _show(terminal):
        pass
    return ending.exit_code


def _show(terminal: Terminal) -> bool:
    try:
        printed = os.read(terminal.fd, CHUNK_BYTES)
    except OSError:  # There is nothing yet, or the shell has gone.
        return False
    sys.stdout.buffer.write(printed)
    sys.stdout.buffer.flush()
    return bool(printed)
