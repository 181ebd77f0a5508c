"""A Docker engine that belongs to the test run."""

import pwd
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import docker

from tests.support.waiting import wait_for


def answers(address):
    if not Path(address.removeprefix("unix://")).exists():
        return False
    try:
        with docker.APIClient(address, timeout=10) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def private_engine():
    """Gives its address. Only root can start one."""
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
        # The engine syncs its records many times for each container, which is free in memory.
        script = 'for at in data run; do mkdir $0/$at; mount -t tmpfs state $0/$at; done; exec "$@"'
        # In a mount namespace of its own, it leaves no mounts behind.
        apart = ["setpriv", "--pdeathsig=TERM", "unshare", "--mount"]
        argv = [*apart, "sh", "-ec", script, folder, *argv]
        with (folder / "log").open("w") as log:
            engine = subprocess.Popen(argv, stdout=log, stderr=log)
        try:
            wait_for(lambda: engine.poll() is not None or answers(address), seconds=180)
            assert engine.poll() is None, (folder / "log").read_text()
            yield address
        finally:
            engine.terminate()
            engine.wait()
