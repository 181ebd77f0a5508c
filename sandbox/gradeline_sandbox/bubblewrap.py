"""The bubblewrap back end."""

import json
import os
import platform
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from gradeline_sdk import GraderError, Toolchain

from . import cgroups, seccomp
from .cell import Cell, closing, stands
from .errors import tail
from .installation import Progress
from .layout import HOSTNAME, KILL_FIRST, SUPERVISORS, SWITCH_CAPABILITIES, Channels, Plan
from .toolchains import install_movable, machine

TOOLCHAIN = Toolchain(conda=("bubblewrap=0.11.1",))
ISOLATION = (
    *("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--hostname", HOSTNAME),
    *("--as-pid-1", "--die-with-parent", "--new-session", "--clearenv", "--cap-drop", "ALL"),
)


class Bubblewrap:
    name = "bubblewrap"

    def __init__(self, progress: Progress) -> None:
        self._program = str(install_movable(TOOLCHAIN, progress) / "bin/bwrap")
        self._filters = {root: seccomp.program(machine(), root) for root in (False, True)}
        self._parent = cgroups.writable_parent()
        self.has_cgroups = self._parent is not None
        # --die-with-parent follows the thread that started it, so that one must stay.
        self._spawner = ThreadPoolExecutor(1, "sandbox-spawner")

    def make(self, plan: Plan) -> Cell:
        with ExitStack() as kept, ExitStack() as lent:
            if cgroup := self._parent and self._parent.child():
                kept.callback(cgroup.remove)
                cgroup.create(plan.command.limits)
                join = [closing(lent, os.open(path, os.O_WRONLY)) for path in cgroup.entrances]
                confine = " && ".join(f"echo 0 >&{fd} && exec {fd}>&-" for fd in join)
            else:
                join, confine = [], f"ulimit -u {_max_tasks(plan)}"
            ours, theirs = _channels(plan, kept, lent)
            info, errors = _memory_file(lent), _memory_file(lent)
            rules = _memory_file(lent, self._filters[plan.seems_root])
            etc = {name: _memory_file(lent, text.encode()) for name, text in plan.etc.items()}
            argv = [self._program, "--info-fd", str(info), "--seccomp", str(rules)]
            argv += [*_arguments(plan, etc), "--", *plan.supervisor(theirs, confine)]
            passed = [*vars(theirs).values(), *join, info, rules, *etc.values()]
            monitor = self._spawner.submit(_spawn, argv, passed, errors).result()
            kept.callback(monitor.wait)
            kept.callback(monitor.kill)
            info, errors = (closing(kept, os.dup(fd)) for fd in (info, errors))
            lent.close()
            if not stands(ours.status):
                reason = tail(os.pread(errors, 4096, 0))
                raise GraderError(f"The sandbox could not be set up. {reason}")
            pid = json.loads(os.pread(info, 4096, 0))["child-pid"]
            Path(f"/proc/{pid}/oom_score_adj").write_text(KILL_FIRST)
            cell = Cell(plan, pid, ours, cgroup, kept)
            cell.cleanup = kept.pop_all()
            return cell

    def close(self) -> None:
        self._spawner.shutdown()


def _max_tasks(plan: Plan) -> int:
    """One more than the limit, so that passing the limit can be seen."""
    if plan.switches_user:
        return plan.command.limits.processes + 1
    if [*map(int, re.findall(r"\d+", platform.release()))] < [5, 14]:
        raise GraderError(
            "Before Linux 5.14, only root or a cgroup can count one sandbox's processes."
        )
    return plan.command.limits.processes + 1 + SUPERVISORS


def _spawn(argv: list[str], passed: list[int], errors: int) -> subprocess.Popen[bytes]:
    # With no user, group or preexec_fn, Python uses vfork, whatever the worker's size.
    nothing = subprocess.DEVNULL
    return subprocess.Popen(
        argv,
        stdin=nothing,
        stdout=nothing,
        stderr=errors,
        pass_fds=passed,
        env={},
        cwd="/",
        start_new_session=True,
    )


def _arguments(plan: Plan, etc: dict[str, int]) -> list[str]:
    argv = list(ISOLATION)
    if plan.switches_user:
        # A user namespace would map the command back to the real root.
        for capability in SWITCH_CAPABILITIES:
            argv += ["--cap-add", f"CAP_{capability}"]
    else:
        user, group = map(str, plan.seen_ids)
        argv += ["--unshare-user", "--disable-userns", "--uid", user, "--gid", group]
    argv += ["--proc", "/proc", "--dev", "/dev", "--dir", "/etc", "--dir", "/mnt"]
    for inside, folder in plan.mounts.items():
        argv += ["--ro-bind", str(folder), inside]
    for inside, target in plan.links.items():
        argv += ["--symlink", target, inside]
    for inside, size in plan.writable_bytes.items():
        argv += ["--perms", "777", "--size", str(size), "--tmpfs", inside]
    for name, fd in etc.items():
        argv += ["--perms", "644", "--file", str(fd), f"/etc/{name}"]
    # Through a writable /proc, the command could rewrite its supervisor's memory.
    for inside in ("/proc", "/dev", "/"):
        argv += ["--remount-ro", inside]
    return [*argv, "--chdir", "/"]


def _channels(plan: Plan, kept: ExitStack, lent: ExitStack) -> tuple[Channels, Channels]:
    """Our ends and the sandbox's. Unlike a pipe, a socket can't be opened through /proc."""
    pairs: list[tuple[int, ...]] = [os.pipe()[::-1], os.pipe(), os.pipe()]
    for ours, _ in pairs:
        # So that the command can open /dev/stdout and the like.
        os.fchown(ours, plan.user, plan.group)
    pairs += [tuple(end.detach() for end in socket.socketpair()) for _ in ("status", "lifeline")]
    return (
        Channels(*(closing(kept, ours) for ours, _ in pairs)),
        Channels(*(closing(lent, theirs) for _, theirs in pairs)),
    )


def _memory_file(stack: ExitStack, content: bytes = b"") -> int:
    fd = closing(stack, os.memfd_create("sandbox"))
    os.pwrite(fd, content, 0)
    return fd
