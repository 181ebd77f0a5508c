"""What a test runner reports to `run_suite`.

A language supplies a runner: a warm command that reads one line of JSON,
`{"token", "done", "request"}`, runs the tests whose ids are not in `done`, and prints each Event
on a line of its own, after the token. Lines without the token are the tested code's, and are
ignored. When its input ends early, a runner should print an `interrupted` event and exit.
"""

from typing import Literal

from pydantic import Field

from .base import Frozen
from .commands import Limit
from .results import Frame, Verdict


class Planned(Frozen):
    """A test that is to run. Its id is a path, and is the same for every submission."""

    id: str
    name: str
    group: str = ""
    hint: str = ""
    weight: float = Field(default=1, ge=0)
    expands: bool = False
    """It stands for tests that are only known once it starts, and whose ids extend its own."""


class Event(Frozen):
    """What a runner reports. `restart` asks for a fresh process, and `done` ends the suite."""

    event: Literal["planned", "started", "finished", "interrupted", "restart", "done"]
    tests: tuple[Planned, ...] = ()
    id: str = ""
    status: Verdict = Verdict.ERROR
    limit: Limit | None = None
    message: str = ""
    missing: tuple[str, ...] = ()
    trace: tuple[Frame, ...] = ()
    output: str = ""
    data: str = ""
    """Anything that the language wants kept, such as the coverage so far."""
    as_new: bool = False
    """With `done`: no trace and no file is left, and the runner waits for another order."""
