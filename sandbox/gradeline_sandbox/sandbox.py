"""The sandbox's side of the SDK's Host."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import Self

from gradeline_sdk import (
    Budget,
    Command,
    Completed,
    Files,
    Folder,
    GraderError,
    Process,
    digest,
    under,
)
from gradeline_sdk.commands import NETWORK

from . import folders
from .cache import area, key_of, locked, write_durably
from .errors import describe, tail
from .installation import Progress
from .probe import working_launcher
from .services import Services
from .terminal import Terminal
from .warm import WarmPool


class Sandbox:
    """Runs each command in a fresh sandbox. Safe to share between threads."""

    def __init__(self, progress: Progress = None) -> None:
        """Raises SandboxUnavailable if no back end works on this machine."""
        self._launcher = working_launcher(progress)
        self._pool = WarmPool(self._launcher)
        self._services = Services(self._launcher)
        self.backend = self._launcher.backend.name
        self.has_cgroups = self._launcher.backend.has_cgroups

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def store(self, files: Files) -> Folder:
        return folders.store(files)

    def build(
        self, command: Command, files: Files, budget: Budget, hosts: Sequence[str] = ()
    ) -> Folder:
        """The command finds an empty `out/` in its working folder.

        One with folders of its own can reach the `hosts`, and fails if it asks for any other.
        """
        stamp = self._launcher.toolchain(command).stamp
        key = key_of(command.model_dump(mode="json"), digest(files), stamp)
        record = area("builds") / key
        with locked(key):
            with suppress(FileNotFoundError):
                if folders.exists(built := Folder(digest=record.read_text())):
                    return built
            built = folders.store(self._build(command, files, budget, hosts))
            write_durably(record, built.digest.encode())
            return built

    def run(
        self,
        command: Command,
        files: Files,
        stdin: bytes,
        budget: Budget,
        executable: Sequence[str],
        collect: Sequence[str],
    ) -> Completed:
        with closing(self._launcher.launch(command)) as process:
            process.put(files, executable)
            process.send(stdin)
            process.close_input()
            process.allow(budget)
            process.begin()
            return process.finish(collect)

    def start(self, command: Command, warm: bool) -> Process:
        if warm:
            return self._pool.take(command)
        process = self._launcher.launch(command)
        process.begin()
        return process

    def open_terminal(
        self,
        command: Command,
        files: Files,
        executable: Sequence[str],
        budget: Budget,
        size: tuple[int, int],
    ) -> Terminal:
        """Starts the command on a terminal of so many rows and columns. The caller closes it."""
        with ExitStack() as failing:
            process = failing.enter_context(closing(self._launcher.launch(command, terminal=True)))
            process.put(files, executable)
            terminal = failing.enter_context(closing(Terminal(process)))
            terminal.resize(*size)
            process.allow(budget)
            process.begin()
            failing.pop_all()
        return terminal

    def ask(self, service: Command, request: str, files: Files, budget: Budget) -> str:
        return self._services.ask(service, request, files, budget)

    def warm_up(self, command: Command, service: bool) -> None:
        (self._services if service else self._pool).warm_up(command)

    def replenish(self) -> None:
        """Starts replacements for the warm processes that were taken since the last call."""
        self._pool.replenish()

    def wait_warm(self) -> None:
        """Blocks until everything that is being started is ready, or has failed."""
        self._pool.wait()
        self._services.wait()

    def close(self) -> None:
        """Ends every process, and waits until they are gone."""
        self._launcher.close()

    def _build(self, command: Command, files: Files, budget: Budget, hosts: Sequence[str]) -> Files:
        with ExitStack() as stack:
            lent = {}
            if command.own_folders:
                from .proxy import proxy  # Slow to import, and rarely needed.

                lent[NETWORK] = stack.enter_context(proxy(hosts))
            process = stack.enter_context(closing(self._launcher.launch(command, lent=lent)))
            process.put(files)
            with process.workdir.folder(["out"]):
                process.close_input()
            process.allow(budget)
            process.begin()
            done = process.finish(["out"])
        if done.exit_code or done.limit:
            output = tail(done.stdout + done.stderr)
            what = "The set-up" if command.own_folders else f"A build with {command.argv[0]}"
            raise GraderError(f"{what} {describe(done)}.\n{output}")
        return under(done.files, "out")
