"""Real parts for sandbox tests: a Docker engine, an ordinary user, and short ways to run things."""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import docker
import psutil
import pytest
from gradeline_sandbox import bubblewrap
from gradeline_sandbox.toolchains import for_sandbox, install_movable
from gradeline_sdk import Budget, Command, Limits, Toolchain

from tests.support.waiting import wait_for

REPOSITORY = Path(__file__).resolve().parents[2]
PYTHON = Toolchain(conda=("python=3.13",), pypi=("coverage==7.10.6",))
IS_ROOT = os.geteuid() == 0
IN_CI = bool(os.environ.get("CI"))
USUAL_ENGINE = os.environ.get("DOCKER_HOST") or "unix:///var/run/docker.sock"


def answers(address):
    if not (address.startswith("unix://") and Path(address.removeprefix("unix://")).exists()):
        return False
    try:
        with docker.APIClient(address, timeout=10) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


HAS_DOCKER = IN_CI or answers(USUAL_ENGINE) or bool(IS_ROOT and shutil.which("dockerd"))
BACKENDS = ["bubblewrap", "docker"] if HAS_DOCKER else ["bubblewrap"]
"""Those that this user can test here. In CI, a missing one fails."""


@pytest.fixture(scope="session")
def docker_engine():
    """A value for DOCKER_HOST: the engine that answers, or else a private one."""
    if answers(USUAL_ENGINE):
        yield USUAL_ENGINE
        return
    # Not under pytest's folder: a socket's path must be short, and other users must reach it.
    with tempfile.TemporaryDirectory(prefix="gl-docker-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "daemon.json").write_text("{}")
        address = f"unix://{folder}/socket"
        argv = ["dockerd", "--bridge=none", "--iptables=false", "--ip-forward=false"]
        argv += [f"--host={address}", f"--group={pwd.getpwnam('nobody').pw_gid}"]
        argv += [f"--data-root={folder}/data", f"--exec-root={folder}/run", "--storage-driver=vfs"]
        argv += [f"--pidfile={folder}/pid", f"--config-file={folder}/daemon.json"]
        # In a mount namespace of its own, the engine leaves no mounts behind.
        argv = ["setpriv", "--pdeathsig=TERM", "unshare", "--mount", *argv]
        with (folder / "log").open("w") as log:
            engine = subprocess.Popen(argv, stdout=log, stderr=log)
        try:
            wait_for(lambda: engine.poll() is not None or answers(address))
            assert engine.poll() is None, (folder / "log").read_text()
            yield address
        finally:
            engine.terminate()
            engine.wait()


def backend_variables(request, backend):
    """The environment that chooses a back end. The caller must be able to see `docker_engine`."""
    if backend == "docker":
        host = request.getfixturevalue("docker_engine")
        return {"GRADELINE_SANDBOX": backend, "DOCKER_HOST": host}
    return {"GRADELINE_SANDBOX": backend}


@contextmanager
def ordinary_user(toolchains=(), docker_host=None):
    """For root: words to put before a command, so that it runs as `nobody`.

    The command gets a cache of its own with these toolchains in it, and can read this
    Python and this repository even if they are in root's home. Root's files are not changed.
    """
    user = pwd.getpwnam("nobody")
    bwrap = install_movable(bubblewrap.TOOLCHAIN)
    installed = {bwrap}
    for toolchain in (Toolchain(), *toolchains):
        installed.update(for_sandbox(toolchain).folders.values())
    readable = {Path(sys.base_prefix).resolve(), Path(sys.prefix).resolve(), REPOSITORY}
    parents = sorted({parent for path in readable for parent in path.parents})
    closed = [parent for parent in parents if not parent.stat().st_mode & 0o001]
    groups = [user.pw_gid]
    if docker_host:
        groups.append(Path(docker_host.removeprefix("unix://")).stat().st_gid)
    with tempfile.TemporaryDirectory(prefix="gl-user-") as name:
        home = Path(name)
        for folder in (home, home / "cache", home / "cache/toolchains"):
            folder.mkdir(exist_ok=True)
            os.chown(folder, user.pw_uid, user.pw_gid)
        for toolchain in installed:
            copy = home / "cache/toolchains" / toolchain.name
            linked = subprocess.run(["cp", "-al", toolchain, copy], capture_output=True)
            if linked.returncode:
                subprocess.run(["cp", "-aT", toolchain, copy], check=True)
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
