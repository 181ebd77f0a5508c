"""Starts processes on a back end, watches those in use, and clears up after them."""

import re
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

from gradeline_sdk import Command, GraderError, Toolchain
from gradeline_sdk.commands import RESERVED_FOLDERS

from . import folders
from .cell import Backend
from .installation import Progress
from .layout import Plan
from .process import CHECK_SECONDS, SandboxedProcess
from .toolchains import Mounted, for_sandbox
from .workdir import parts


class Launcher:
    def __init__(self, backend: Backend, progress: Progress) -> None:
        self.backend = backend
        self._progress = progress
        self._toolchains: dict[Toolchain | None, Mounted] = {}
        self._changed = threading.Condition()
        self._open: set[SandboxedProcess] = set()
        self._watched: set[SandboxedProcess] = set()
        self._starting = 0
        self._closed = False
        self._undertaker = ThreadPoolExecutor(2, "sandbox-undertaker")
        if not backend.has_cgroups:
            threading.Thread(target=self._watchdog, name="sandbox-watchdog", daemon=True).start()

    def toolchain(self, command: Command) -> Mounted:
        known = self._toolchains.get(command.toolchain)
        if known is None or not all(folder.exists() for folder in known.folders.values()):
            known = for_sandbox(command.toolchain or Toolchain(), self._progress)
            self._toolchains[command.toolchain] = known
        return known

    def launch(
        self, command: Command, terminal: bool = False, lent: Mapping[str, Path] | None = None
    ) -> SandboxedProcess:
        """A sandbox whose command waits for `begin`. It also gets the `lent` folders."""
        _check(command)
        with ExitStack() as held:
            mounts = {f"/mnt/{name}": folders.path(it, held) for name, it in command.mounts.items()}
            mounts |= lent or {}
            plan = Plan(command, self.toolchain(command).folders | mounts, terminal=terminal)
            return self._launch(plan, held)

    def _launch(self, plan: Plan, held: ExitStack) -> SandboxedProcess:
        with self._changed:
            if self._closed:
                raise GraderError("The sandbox has been closed.")
            self._starting += 1
        try:
            cell = self.backend.make(plan)
            with cell.cleanup as cleanup:
                cleanup.push(held.pop_all())
                process = SandboxedProcess(cell, self._bury)
                cell.cleanup = cleanup.pop_all()
            with self._changed:
                self._open.add(process)
        except OSError as error:
            raise GraderError(f"The sandbox could not be set up. {error}") from error
        finally:
            with self._changed:
                self._starting -= 1
                self._changed.notify_all()
        self.watch(process, True)
        return process

    def watch(self, process: SandboxedProcess, in_use: bool) -> None:
        """An idle process is left alone, so that it costs no CPU time."""
        with self._changed:
            if in_use and process in self._open:
                self._watched.add(process)
                self._changed.notify_all()
            else:
                self._watched.discard(process)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._starting)
            processes = list(self._open)
        for process in processes:
            process.close()
        self._undertaker.shutdown()
        self.backend.close()

    def _bury(self, process: SandboxedProcess) -> None:
        with self._changed:
            self._open.discard(process)
            self._watched.discard(process)
            # An interpreter that is exiting takes no more work, and frees everything anyway.
            with suppress(RuntimeError):
                self._undertaker.submit(process.release)

    def _watchdog(self) -> None:
        while not self._closed:
            time.sleep(CHECK_SECONDS)
            with self._changed:
                self._changed.wait_for(lambda: self._watched or self._closed)
                processes = list(self._watched)
            for process in processes:
                process.watch()


def _check(command: Command) -> None:
    if not command.argv or "=" in command.argv[0]:
        raise GraderError("A command must start with a program, whose name has no '='.")
    if any("\0" in text for text in (*command.argv, *command.env, *command.env.values())):
        raise GraderError("A command's arguments and variables can't hold a NUL character.")
    for name in command.env:
        if not name or "=" in name:
            raise GraderError(f"{name!r} can't be the name of a variable.")
    for name in command.own_folders:
        if name in RESERVED_FOLDERS or not re.fullmatch(r"/\w[\w.-]{0,99}", name, re.ASCII):
            raise GraderError(f"{name!r} can't be one of a command's own top-level folders.")
    for name in command.mounts:
        if len(parts(name)) > 1:
            raise GraderError(f"The name of a mount can't have a slash, as {name!r} does.")
