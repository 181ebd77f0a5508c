"""Real parts for sandbox tests: back ends, an ordinary user, and short ways to run things."""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from gradeline_sandbox import bubblewrap, folders
from gradeline_sandbox.cache import area
from gradeline_sandbox.toolchains import for_sandbox, install_movable
from gradeline_sdk import Budget, Command, Folder, Limits, Toolchain

REPOSITORY = Path(__file__).resolve().parents[2]
PYTHON = Toolchain(conda=("python=3.13",), pypi=("coverage==7.10.6",))
IS_ROOT = os.geteuid() == 0
IN_CI = bool(os.environ.get("CI"))
HAS_DOCKER = IN_CI or os.environ.get("DOCKER_HOST") or (IS_ROOT and shutil.which("dockerd"))
BACKENDS = ["bubblewrap", "docker"] if HAS_DOCKER else ["bubblewrap"]
"""Those that this user can test here. In CI, a missing one fails."""


def backend_variables(request, backend):
    """The environment that chooses a back end."""
    if backend == "docker":
        host = request.getfixturevalue("docker_engine")
        return {"GRADELINE_SANDBOX": backend, "DOCKER_HOST": host}
    return {"GRADELINE_SANDBOX": backend}


@contextmanager
def ordinary_user(toolchains=(), docker_host=None, with_builds=False):
    """For root: words to put before a command, so that it runs as `nobody`.

    The command gets a cache of its own with these toolchains in it, and can read this
    Python and this repository even if they are in root's home. Root's files are not changed.
    """
    user = pwd.getpwnam("nobody")
    bwrap = install_movable(bubblewrap.TOOLCHAIN)
    installed = {bwrap}
    for toolchain in (Toolchain(), *toolchains):
        installed.update(for_sandbox(toolchain).folders.values())
    for record in area("builds").glob("?" * 64) if with_builds else ():
        with suppress(FileNotFoundError):
            if folders.exists(built := Folder(digest=record.read_text())):
                installed |= {record, area("folders") / built.digest}
    readable = {Path(sys.base_prefix).resolve(), Path(sys.prefix).resolve(), REPOSITORY}
    parents = sorted({parent for path in readable for parent in path.parents})
    closed = [parent for parent in parents if not parent.stat().st_mode & 0o001]
    groups = [user.pw_gid]
    if docker_host:
        groups.append(Path(docker_host.removeprefix("unix://")).stat().st_gid)
    with tempfile.TemporaryDirectory(prefix="gl-user-") as name:
        home = Path(name)
        areas = [home / "cache" / name for name in ("toolchains", "folders", "builds")]
        for folder in (home, home / "cache", *areas):
            folder.mkdir(exist_ok=True)
            os.chown(folder, user.pw_uid, user.pw_gid)
        for entry in installed:
            copy = home / "cache" / entry.parent.name / entry.name
            if subprocess.run(["cp", "-al", entry, copy], capture_output=True).returncode:
                subprocess.run(["cp", "-aT", entry, copy], check=True)
            if copy.is_dir():
                os.chown(copy, user.pw_uid, user.pw_gid)
        argv = [bwrap / "bin/bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
        for folder in closed:
            argv += ["--tmpfs", folder]
        for folder in parents:
            argv += ["--dir", folder]
        for folder in sorted(readable):
            argv += ["--ro-bind", folder, folder]
        argv += ["--setenv", "HOME", home, "--setenv", "GRADELINE_CACHE", home / "cache"]
        argv += ["setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--inh-caps=-all"]
        yield [*map(str, argv), f"--groups={','.join(map(str, groups))}", "--pdeathsig=KILL"]


def shell(script, **limits):
    return Command(argv=("sh", "-c", script), limits=Limits(**limits))


def run(sandbox, command, files=None, stdin=b"", budget=None, executable=(), collect=()):
    command = shell(command) if isinstance(command, str) else command
    return sandbox.run(command, files or {}, stdin, budget or Budget(), executable, collect)


def marker():
    """A number of seconds that is very long, and that no other process has as an argument."""
    return str(10**6 + int.from_bytes(os.urandom(4)))


def sleepers(seconds):
    """The host's processes that are `sleep SECONDS`."""
    processes = psutil.process_iter(["cmdline"])
    return [process for process in processes if process.info["cmdline"] == ["sleep", seconds]]
