"""Runs a test where it may mount disks and build networks that nothing else can see."""

import functools
import os
import subprocess
import sys
from pathlib import Path

from tests.support.services import spawn
from tests.support.waiting import wait_for

INSIDE = "TESTS_ARE_IN_NAMESPACES"
AS_ORDINARY_USER = ["unshare", "--map-user=1000", "--map-group=1000"]
"""The namespace has one user, so its root could not give students' code another."""


def in_own_namespaces(test):
    """Runs it again as root of new namespaces. It must take `request` and `tmp_path`."""

    @functools.wraps(test)
    def outer(request, **fixtures):
        if INSIDE in os.environ:
            ip("link set lo up")
            return test(request, **fixtures)
        unshare = ["unshare", "--map-root-user", "--net", "--mount"]
        options = ["-q", "-p", "no:cacheprovider", "--basetemp", fixtures["tmp_path"] / "inside"]
        inner = subprocess.run(
            [*unshare, sys.executable, "-m", "pytest", *options, request.node.nodeid],
            cwd=request.config.rootpath,
            env=os.environ | {INSIDE: "1", "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"},
            capture_output=True,
            text=True,
        )
        assert inner.returncode == 0, inner.stdout + inner.stderr
        return None

    return outer


def ip(command, prefix=()):
    subprocess.run([*prefix, "ip", *command.split()], check=True)


class Network:
    """A switch, with this namespace at HUB and other hosts plugged in by cables."""

    HUB = "10.77.0.1"

    def __init__(self):
        self._holders = []
        ip("link add switch type bridge")
        ip(f"address add {self.HUB}/24 dev switch")
        ip("link set switch up")

    def add_host(self):
        """Gives its cable's name, and the prefix that runs a command on it."""
        self._holders.append(holder := spawn(["unshare", "--net", "sleep", "infinity"]))
        own = Path("/proc/self/ns/net").readlink()
        wait_for(lambda: Path(f"/proc/{holder.pid}/ns/net").readlink() != own)
        number = len(self._holders) + 1
        cable, there = f"cable{number}", ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]
        ip(f"link add {cable} type veth peer name eth0 netns {holder.pid}")
        ip(f"link set {cable} master switch up")
        ip(f"address add 10.77.0.{number}/24 dev eth0", there)
        ip("link set eth0 up", there)
        return cable, [*there, *AS_ORDINARY_USER]
