"""What a step is given: files, what earlier steps published, and the sandbox."""

import json
from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import BaseModel, JsonValue

from .commands import Budget, Command, Completed, Folder, Process
from .errors import GraderError
from .files import Files
from .host import Host, Project
from .lazy import lazy

Data = TypeVar("Data", bound=BaseModel)


class Context:
    """One step's view of one submission."""

    def __init__(self, host: Host) -> None:
        self._host = host

    @lazy
    def project(self) -> Project:
        """The submission, with the assignment's provided and data files."""
        return self._host.project()

    @property
    def files(self) -> Files:
        """The student's own files."""
        return self.project.own

    @lazy
    def model(self) -> Project | None:
        """The model solution, if the assignment has one."""
        return self._host.model()

    def assignment_files(self, folder: str = "") -> Files:
        """The files in a folder of the assignment, relative to it."""
        return self._host.assignment_files(folder)

    def assignment_file(self, path: str) -> bytes:
        """One file of the assignment. It is the assignment's fault if there is none."""
        folder, _, name = path.rpartition("/")
        files = self.assignment_files(folder)
        if name not in files:
            raise GraderError(f"The assignment has no file {path}.")
        return files[name]

    def publish(self, value: BaseModel) -> None:
        """Offers a value to later steps. The step must list its type in `publishes`."""
        self._host.publish(type(value).__name__, value.model_dump_json())

    def find(self, kind: type[Data]) -> Data | None:
        """The latest value of this type from an earlier step, waiting for it if need be."""
        found = self._host.published(kind.__name__)
        return None if found is None else kind.model_validate_json(found)

    def find_for_model(self, kind: type[Data]) -> Data | None:
        """The same for the model solution. It runs the earlier steps on that, so cache its use."""
        found = self._host.published_for_model(kind.__name__)
        return None if found is None else kind.model_validate_json(found)

    def cached(self, key: str, kind: type[Data], compute: Callable[[], Data]) -> Data:
        """Computes a value once for all submissions to this version of the assignment."""
        key = f"{kind.__name__}:{key}"
        if (known := self._host.recall(key)) is not None:
            return kind.model_validate_json(known)
        value = compute()
        self._host.remember(key, value.model_dump_json())
        return value

    def store(self, files: Files) -> Folder:
        """Makes files mountable."""
        return self._host.store(files)

    def build(self, command: Command, files: Files, budget: Budget | None = None) -> Folder:
        """Runs a trusted command once, and keeps what it leaves in `out/` for every later call."""
        return self._host.build(command, files, budget or Budget(cpu_seconds=300))

    def run(
        self,
        command: Command,
        files: Files | None = None,
        *,
        stdin: bytes = b"",
        budget: Budget | None = None,
        executable: Sequence[str] = (),
        collect: Sequence[str] = (),
    ) -> Completed:
        """Runs a command to its end in a fresh sandbox, with `files` in its working folder."""
        return self._host.run(command, files or {}, stdin, budget or Budget(), executable, collect)

    def start(self, command: Command, *, warm: bool = False) -> Process:
        """Starts a command in a fresh sandbox, for this submission alone.

        A warm command prints one line once it is ready, and then waits for input. It is started
        ahead of need, and handed over with that line already read.
        """
        return self._host.start(command, warm)

    @property
    def is_busy(self) -> bool:
        """Whether others are waiting, so that CPU time matters most. No verdict may heed it."""
        return self._host.is_busy()

    def hand_on(self, command: Command) -> None:
        """Offers a later step of this plugin the process that was last started with this command.

        Do so only if nothing that ran in it can have left a trace, and don't use it again.
        """
        self._host.hand_on(command)

    def take_over(self, command: Command, after: type[BaseModel]) -> Process | None:
        """Waits for the earlier steps that publish this type, and gives what one handed on."""
        return self._host.take_over(command, after.__name__)

    def ask(
        self,
        service: Command,
        request: JsonValue,
        reply: type[Data],
        files: Files | None = None,
        budget: Budget | None = None,
    ) -> Data:
        """Puts a request to a long-lived process, which may read students' code but never run it.

        A service prints one line once it is ready, and then answers each line of JSON with one.
        `files` are put in its working folder unless it has those paths already, so name them by
        their content. If it ends or exceeds the budget, it is replaced and ToolFailure is raised.
        """
        answer = self._host.ask(service, json.dumps(request), files or {}, budget or Budget())
        return reply.model_validate_json(answer)

    def warm_up(self, command: Command, *, service: bool = False) -> None:
        """Has one more warm process, or the service, started in the background."""
        self._host.warm_up(command, service)
