"""The sandboxed Python in which an uploaded plugin's code runs, and the channel to it."""

import time
from functools import cache
from importlib.metadata import version
from typing import Protocol

from gradeline_sdk import (
    Budget,
    Command,
    Ending,
    Files,
    Folder,
    GraderError,
    Limit,
    Limits,
    Process,
    Toolchain,
)

from ..policy import Policy, packages
from ..uploads.limits import MB
from .installed import installed_plugins, sdk_files

PYTHON = "python=3.13"
LIBRARIES = ("chardet", "pluggy", "pydantic", "pydantic-core")
"""What the SDK imports. The sandbox gets the versions that the grader has."""
CODE = "/mnt/code"
MAX_SENT_MB = 400
"""What one step may send in all: files to store and run, values to keep, and its outcome."""
SHOWN_OUTPUT_BYTES = 4000

# A sandbox can't write bytecode. A file that doesn't compile is reported when it is imported.
_COMPILE = f"""
cp -r code/. out || exit
python -I -m compileall -qq --invalidation-mode unchecked-hash -s out -p {CODE} out || true
"""


class Builder(Protocol):
    def build(self, command: Command, files: Files, budget: Budget) -> Folder: ...


@cache
def guest_toolchain() -> Toolchain:
    return Toolchain(conda=(PYTHON,), pypi=tuple(f"{name}=={version(name)}" for name in LIBRARIES))


@cache
def exempt_packages() -> frozenset[tuple[str, str]]:
    """What the operator has chosen by installing Gradeline and its plugins."""
    toolchains = [guest_toolchain(), *(plugin.toolchain for plugin in installed_plugins())]
    return frozenset(package for toolchain in toolchains for package in packages(toolchain))


def guest_command(files: Files, builder: Builder) -> Command:
    """A warm command that imports the plugin with these files."""
    code = {f"code/gradeline_sdk/{path}": content for path, content in sdk_files().items()}
    code |= {f"code/plugin/{path}": content for path, content in files.items()}
    compiler = Command(argv=("/bin/sh", "-c", _COMPILE), toolchain=guest_toolchain())
    return Command(
        argv=("python", "-P", "-u", "-m", "gradeline_sdk.remote.guest", "plugin"),
        env={"PYTHONPATH": CODE, "PYTHONHASHSEED": "0"},
        mounts={"code": builder.build(compiler, code, Budget(cpu_seconds=60))},
        limits=Limits(memory_mb=1024),
        toolchain=guest_toolchain(),
    )


class GuestChannel:
    """The guest's standard input and output. Only its own work counts against its time."""

    def __init__(self, process: Process, policy: Policy, *, ready: bool) -> None:
        """`ready` is whether its first line has been read, as a warm process's has."""
        self._process, self._policy = process, policy
        self._cpu_deadline = process.cpu_seconds() + policy.plugin_seconds
        self._wall_deadline = time.monotonic() + policy.step_seconds
        self._sent_bytes = 0
        if not ready:
            self.receive()

    def send(self, line: bytes) -> None:
        self._process.send(line)

    def receive(self) -> bytes:
        if (seconds_left := self._wall_deadline - time.monotonic()) <= 0:
            raise GraderError(f"The step took longer than {self._policy.step_seconds:g} s.")
        cpu_seconds = self._cpu_deadline - self._process.cpu_seconds()
        output_mb = MAX_SENT_MB - self._sent_bytes / MB
        if min(cpu_seconds, output_mb) <= 0:
            raise self._stopped(Limit.CPU if cpu_seconds <= 0 else Limit.OUTPUT)
        wall_seconds = min(seconds_left, Budget(cpu_seconds=self._policy.plugin_seconds).wall_limit)
        self._process.allow(
            Budget(cpu_seconds=cpu_seconds, wall_seconds=wall_seconds, output_mb=output_mb)
        )
        line = self._process.read_line()
        if not isinstance(line, bytes):
            raise self._stopped(line)
        self._sent_bytes += len(line)
        return line

    def _stopped(self, stop: Limit | Ending) -> GraderError:
        if isinstance(stop, Limit):
            stop = self._interrupt(stop)
        cause = f"ended with exit status {stop.exit_code}"
        if stop.limit:
            cause = f"was stopped at its {stop.limit} limit"
        printed = stop.stderr[-SHOWN_OUTPUT_BYTES:].decode(errors="replace").strip()
        return GraderError(f"The plugin {cause}, before it gave an answer.\n{printed}".strip())

    def _interrupt(self, limit: Limit) -> Ending:
        """The end of its input makes the guest print where its threads are, and exit."""
        self._process.close_input()
        self._process.allow(Budget(cpu_seconds=1, wall_seconds=3, output_mb=1))
        last = self._process.read_line()
        return Ending(
            exit_code=1, limit=limit, stderr=last.stderr if isinstance(last, Ending) else b""
        )
