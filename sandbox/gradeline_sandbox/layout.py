"""What a sandbox looks like from inside, whichever back end makes it."""

import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gradeline_sdk import TOOLCHAIN, WORK, Command
from gradeline_sdk.commands import SYSTEM

from .toolchains import sysroot

MB = 1024 * 1024
GIVEN_MB = 512
"""Room in the working folder for the files that a command is given."""
HOSTNAME = "sandbox"
PTY = "/dev/pts/0"
LINKS = {"/bin": "usr/bin", "/lib": "usr/lib", "/lib64": "usr/lib64"}
ENVIRONMENT = {
    "PATH": f"{TOOLCHAIN}/bin:/usr/bin",
    "HOME": WORK,
    "TMPDIR": "/tmp",
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
}
SWITCH_CAPABILITIES = ("SETUID", "SETGID", "SYS_CHROOT")
"""What a supervisor that is root needs in order to start the command as another user."""
SUPERVISORS = 2
OPEN_FILES = 1024
STACK_KB = 8192
KILL_FIRST = "1000"
"""The score that makes the kernel pick a process when memory runs out."""
UNASSIGNED_USERS = (range(0x70000000, 0x7FFE0000), range(60706, 61184))
"""Ids that no distribution hands out. A container may only have the second range."""
PLAIN_ID = 1000
"""What a command that has to keep the id of a container's root sees in its place."""


@dataclass(frozen=True)
class Channels:
    """The descriptors through which the supervisor and the command talk to the worker."""

    stdin: int
    stdout: int
    stderr: int
    status: int
    """The supervisor writes a line once the sandbox stands, and one when the command ends."""
    lifeline: int
    """A line starts the command. The end of input ends the sandbox."""


def _user() -> int:
    """Root lends each sandbox a user of its own, so that they share no per-user quota."""
    return os.geteuid() or secrets.choice(_spare_users() or [0])


@cache
def _spare_users() -> range | None:
    """None in a rootless container that has only one user."""
    usable = (ids for ids in UNASSIGNED_USERS if _mapped(ids, "uid") and _mapped(ids, "gid"))
    return next(usable, None)


def _mapped(ids: range, kind: str) -> bool:
    lines = Path(f"/proc/self/{kind}_map").read_text().splitlines()
    rows = [[*map(int, line.split())] for line in lines]
    return any(first <= ids.start and ids.stop <= first + count for first, _, count in rows)


@dataclass(frozen=True)
class Plan:
    """One sandbox that is about to be made."""

    command: Command
    folders: Mapping[str, Path]
    """Read-only, by the path at which each appears."""
    user: int = field(default_factory=_user)
    terminal: bool = False
    """The command's streams are the sandbox's first pseudo-terminal, in place of the pipes."""

    @property
    def seems_root(self) -> bool:
        return bool(self.command.own_folders)

    @property
    def system(self) -> str:
        """Where the supervisor's programs are. The command must not be able to change them."""
        return SYSTEM if self.seems_root else "/usr"

    @property
    def mounts(self) -> dict[str, Path]:
        return {self.system if at == "/usr" else at: path for at, path in self.folders.items()}

    @property
    def links(self) -> dict[str, str]:
        if not self.seems_root:
            return LINKS
        libraries = f"{SYSTEM}/{sysroot()}/lib64"
        return {"/bin": "usr/bin", "/sbin": "usr/sbin", "/lib": libraries, "/lib64": libraries}

    @property
    def switches_user(self) -> bool:
        return self.user != os.geteuid()

    @property
    def group(self) -> int:
        return self.user if self.switches_user else os.getegid()

    @property
    def seen_ids(self) -> tuple[int, int]:
        """The user and the group as the command sees them. It is never root."""
        return (self.user, self.group) if self.user else (PLAIN_ID, PLAIN_ID)

    @property
    def writable_bytes(self) -> dict[str, int]:
        """Each is a little over the limit, so that passing the limit leaves a trace."""
        size = (self.command.limits.disk_mb + 1) * MB
        own = ("/usr", "/etc", *self.command.own_folders) if self.seems_root else ()
        return {WORK: size + GIVEN_MB * MB, **dict.fromkeys(("/tmp", "/dev/shm", *own), size)}

    @property
    def etc(self) -> dict[str, str]:
        user, group = self.seen_ids
        accounts = {
            "passwd": f"student:x:{user}:{group}::{WORK}:/bin/sh\n",
            "group": f"student:x:{group}:\n",
        }
        hosts = {"hosts": f"127.0.0.1 localhost {HOSTNAME}\n::1 localhost\n"}
        return hosts if self.seems_root else accounts | hosts

    def supervisor(self, fds: Channels, confine: str, prologue: str = "") -> list[str]:
        """The sandbox's first process, which outlives the command so that it can be measured.

        It runs the back end's `prologue`. The command's own process must get through `confine`.
        """
        file_kb = self.command.limits.disk_mb * 1024 + 4
        limits = f"-c 0 -n {OPEN_FILES} -f {file_kb}"
        private = [fds.stdin, fds.stdout, fds.stderr]
        attach, streams = "", f"<&{fds.stdin} >&{fds.stdout} 2>&{fds.stderr}"
        if self.terminal:
            # The supervisor leads the session, so the terminal that it opens delivers Ctrl-C.
            attach, streams = f"trap '' INT QUIT; exec <>{PTY}", f"<>{PTY} >&0 2>&0"
        script = f"""{prologue}
            echo >&{fds.status}
            read -u {fds.lifeline} || exit
            exec >/dev/null 2>&1
            {attach}
            {{
                (
                    exec {streams}
                    {confine} && ulimit {limits} || exit 125
                    ulimit -S -s {STACK_KB}
                    umask 022
                    exec "$@" {_closing([*private, fds.status, fds.lifeline])}
                )
                echo $? $BASHPID >&{fds.status}
            }} &
            exec {_closing([*private, fds.status])}
            read -u {fds.lifeline}
        """
        bash, chroot, env = (f"{self.system}/bin/{name}" for name in ("bash", "chroot", "env"))
        argv = [bash, "--norc", "-c", script, HOSTNAME]
        if self.switches_user:
            argv += [chroot, f"--userspec=+{self.user}:+{self.group}", "--groups=", "/"]
        # The command's variables come last, so that none can steer a program that is still root.
        argv += [env, "--ignore-environment", "--default-signal", "--chdir", WORK, "--"]
        argv += [f"{name}={value}" for name, value in (ENVIRONMENT | self.command.env).items()]
        return [*argv, *self.command.argv]


def _closing(fds: Sequence[int]) -> str:
    return " ".join(f"{fd}>&-" for fd in fds)
