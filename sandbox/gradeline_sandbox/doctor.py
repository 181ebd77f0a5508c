"""What `gradeline doctor` says about the sandbox."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gradeline_sdk import Budget, Command, GraderError, Limit, Limits, Toolchain

from .cache import cache_dir
from .installation import Progress
from .sandbox import Sandbox

SMALL = Limits(memory_mb=32, processes=16, disk_mb=1)
TRIALS = {
    Limit.CPU: ("while :; do :; done", Budget(cpu_seconds=0.05)),
    Limit.WALL: ("sleep 60", Budget(wall_seconds=0.05)),
    Limit.MEMORY: ("head -c 100M /dev/zero | tail | sleep 5", Budget()),
    Limit.PROCESSES: ("for _ in {1..40}; do sleep 5 & done; wait", Budget()),
    Limit.DISK: ("head -c 3M /dev/zero >file", Budget()),
    Limit.OUTPUT: ("head -c 2M /dev/zero", Budget(output_mb=1)),
}
"""Each passes its limit by a bounded amount, so that it is harmless if the limit is broken."""
USE_CGROUPS = "Run Gradeline as a systemd service with Delegate=yes, or as root."


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    fix: str = ""
    """What to do about a failure, or what would improve on a pass."""


def checks(toolchains: Iterable[Toolchain] = (), progress: Progress = None) -> Iterator[Check]:
    """Tries the sandbox, each limit and each toolchain, and installs what is missing."""
    try:
        sandbox = Sandbox(progress)
    except GraderError as error:
        yield Check("Sandbox", False, "No sandbox can be started.", str(error))
        return
    except OSError as error:
        fix = f"Make {cache_dir()} writable, or set GRADELINE_CACHE to a folder that is."
        yield Check("Sandbox", False, str(error), fix)
        return
    with sandbox:
        user = "this user" if os.geteuid() else "a user of their own"
        yield Check("Sandbox", True, f"{sandbox.backend}; programs run as {user}.")
        yield _limits(sandbox)
        for toolchain in toolchains:
            yield _toolchain(sandbox, toolchain)


def _limits(sandbox: Sandbox) -> Check:
    broken = []
    for limit, (script, budget) in TRIALS.items():
        command = Command(argv=("sh", "-c", script), limits=SMALL)
        if sandbox.run(command, {}, b"", budget, (), ()).limit is not limit:
            broken.append(limit)
    if broken:
        fix = f"Use Linux 5.14 or later. {USE_CGROUPS} Or try the other back end."
        return Check("Limits", False, f"These limits did not hold: {', '.join(broken)}.", fix)
    if sandbox.has_cgroups:
        return Check("Limits", True, "All six hold, by cgroups.")
    fix = f"A watchdog can miss a brief peak of memory; cgroups can't. {USE_CGROUPS}"
    return Check("Limits", True, "All six hold, by rlimits and a watchdog.", fix)


def _toolchain(sandbox: Sandbox, toolchain: Toolchain) -> Check:
    name = f"Toolchain {', '.join(toolchain.conda + toolchain.pypi)}".strip()
    try:
        sandbox.run(Command(argv=("true",), toolchain=toolchain), {}, b"", Budget(), (), ())
    except GraderError as error:
        return Check(name, False, "It could not be installed.", str(error))
    return Check(name, True, f"Installed in {cache_dir()}.")
