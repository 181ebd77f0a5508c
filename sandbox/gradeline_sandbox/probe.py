"""Chooses a back end by trying it."""

import os
import re
from collections.abc import Callable

from gradeline_sdk import Command, GraderError, Toolchain

from .bubblewrap import Bubblewrap
from .cell import Backend
from .errors import SandboxUnavailable, describe, tail
from .installation import Progress
from .launcher import Launcher
from .toolchains import for_sandbox

NAMESPACES_REFUSED = re.compile("namespace|uid map|RTM_NEW")
"""What bubblewrap says when the kernel's settings forbid user namespaces."""
ALLOW_NAMESPACES = """\
- On Ubuntu 23.10 or later, let ordinary users make namespaces:
    echo kernel.apparmor_restrict_unprivileged_userns=0 | sudo tee /etc/sysctl.d/60-gradeline.conf
    sudo sysctl --system
- On other systems, set user.max_user_namespaces=15000 in the same way (and, if it exists,
  kernel.unprivileged_userns_clone=1).
"""
OTHER_FIXES = """\
- Install Docker, start it, and add this user to the docker group.
- In a container, give it --privileged, or run Gradeline on the host."""


def _docker(_: Progress) -> Backend:
    from .containers import Docker  # docker-py is slow to import, and most machines don't need it.

    return Docker()


BACKENDS: dict[str, Callable[[Progress], Backend]] = {"bubblewrap": Bubblewrap, "docker": _docker}


def working_launcher(progress: Progress) -> Launcher:
    """There is no unsandboxed mode: if no back end works, nothing is graded."""
    chosen = os.environ.get("GRADELINE_SANDBOX", "").strip().lower()
    if chosen and chosen not in BACKENDS:
        raise SandboxUnavailable(f"Set GRADELINE_SANDBOX to {' or '.join(BACKENDS)}, or unset it.")
    for_sandbox(Toolchain(), progress)
    faults = ""
    for name in [chosen] if chosen else BACKENDS:
        try:
            return _tried(Launcher(BACKENDS[name](progress), progress))
        except GraderError as error:
            faults += f"  {name}: {error}\n"
    fixes = (ALLOW_NAMESPACES if NAMESPACES_REFUSED.search(faults) else "") + OTHER_FIXES
    raise SandboxUnavailable(
        f"Gradeline can't start a sandbox on this machine.\n{faults}"
        f"Mend the cause above, or do one of these:\n{fixes}"
    )


def _tried(launcher: Launcher) -> Launcher:
    try:
        process = launcher.launch(Command(argv=("true",)))
        process.begin()
        completed = process.finish(())
        process.close()
        if completed.exit_code:
            raise GraderError(f"A trial {describe(completed)}. {tail(completed.stderr)}")
    except BaseException:
        launcher.close()
        raise
    return launcher
