"""Measures a program's runs: CPU time from outside the sandbox, and peak memory by GNU time."""

import re
from contextlib import closing

from gradeline_sdk import (
    TOOLCHAIN,
    Command,
    Completed,
    Context,
    Frozen,
    Program,
    Project,
    Runs,
    Toolchain,
)

from .cases import Case
from .options import IoOptions
from .running import run_case

COPY_TIME = Command(
    argv=("cp", f"{TOOLCHAIN}/bin/time", "out"), toolchain=Toolchain(conda=("time=1.10",))
)
"""Copied, so that it can be mounted beside any language's toolchain."""
TIME = ("/mnt/meter/time", "--quiet", "--format=peak %M")
PEAK = re.compile(rb"peak (\d{1,12})\n\Z")


class Use(Frozen):
    """What one run took."""

    cpu_seconds: float
    memory_mb: float


class Meter:
    def __init__(
        self, context: Context, project: Project, program: Program, options: IoOptions
    ) -> None:
        """Each run starts afresh, since a warm runner's memory would count as the program's."""
        command = program.command
        mounts = command.mounts | {"meter": context.build(COPY_TIME, {})}
        timed = command.model_copy(update={"argv": (*TIME, *command.argv), "mounts": mounts})
        self._program = program.model_copy(update={"command": timed, "runner": None})
        self._context, self._project, self._options = context, project, options

    def run(self, case: Case, seconds: float) -> tuple[Completed, Use]:
        with closing(Runs(self._context, self._project, self._program, self._options)) as runs:
            done = run_case(runs, case, seconds)
        peak = PEAK.search(done.stderr[-100:])
        memory_mb = int(peak[1]) / 1024 if peak else self._options.memory_mb
        stderr = done.stderr.removesuffix(peak[0]) if peak else done.stderr
        use = Use(cpu_seconds=done.cpu_seconds, memory_mb=memory_mb)
        return done.model_copy(update={"stderr": stderr}), use
