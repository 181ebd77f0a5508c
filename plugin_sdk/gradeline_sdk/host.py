"""What the grader does for a step. Every argument and reply can cross a socket."""

from collections.abc import Sequence
from typing import Protocol

from pydantic import Field

from .base import Frozen
from .commands import Budget, Command, Completed, Folder, Process
from .files import Files


class Project(Frozen):
    """A submission, or the model solution, laid out for grading."""

    own: dict[str, bytes] = Field(default_factory=dict)
    """The author's files, relative to the project's root, less their copies of provided files."""
    provided: dict[str, bytes] = Field(default_factory=dict)
    """The assignment's `provided/`, which counts toward nothing."""
    data: dict[str, bytes] = Field(default_factory=dict)
    """The assignment's `data/`."""
    concealed: tuple[str, ...] = ()
    """Files in `own` that hold the instructor's secret code. No run may read them."""

    @property
    def unconcealed(self) -> dict[str, bytes]:
        """What a run's working folder may hold of `own`."""
        return {path: data for path, data in self.own.items() if path not in self.concealed}


class Host(Protocol):
    """The untyped side of a Context. Steps use the Context."""

    def project(self) -> Project:
        """The submission. Empty while a step is being prepared."""

    def model(self) -> Project | None:
        """The assignment's `solution/`, read as a submission is, if there is one."""

    def assignment_files(self, folder: str) -> Files:
        """The files in a folder of the assignment, relative to it. `""` gives them all."""

    def publish(self, kind: str, json: str) -> None: ...

    def published(self, kind: str) -> str | None:
        """Waits for the earlier steps that may publish this kind, and gives the latest value."""

    def published_for_model(self, kind: str) -> str | None:
        """The same, from a run of the earlier steps on the model solution, if there is one."""

    def recall(self, key: str) -> str | None:
        """Reads from a cache that is private to this plugin's code and this assignment's files."""

    def remember(self, key: str, json: str) -> None: ...

    def store(self, files: Files) -> Folder: ...

    def build(self, command: Command, files: Files, budget: Budget) -> Folder: ...

    def run(
        self,
        command: Command,
        files: Files,
        stdin: bytes,
        budget: Budget,
        executable: Sequence[str],
        collect: Sequence[str],
    ) -> Completed: ...

    def start(self, command: Command, warm: bool) -> Process:
        """The process is closed when the step ends, if the step has not closed it."""

    def is_busy(self) -> bool:
        """Whether submissions follow each other with no pause."""

    def hand_on(self, command: Command) -> None:
        """Gives up the process that the step last started with this command, without closing it."""

    def take_over(self, command: Command, kind: str) -> Process | None:
        """Waits for the earlier steps that may publish this kind, and gives what one handed on."""

    def ask(self, service: Command, request: str, files: Files, budget: Budget) -> str: ...

    def warm_up(self, command: Command, service: bool) -> None: ...
