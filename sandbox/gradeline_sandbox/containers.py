"""The Docker back end. The engine only makes the sandbox; the worker then holds it directly."""

import io
import os
import tarfile
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import docker
from docker.errors import APIError, DockerException, ImageNotFound
from docker.models.containers import Container
from docker.types import LogConfig, Mount
from gradeline_sdk import WORK, GraderError

from . import seccomp
from .cache import area, key_of
from .cell import SETUP_SECONDS, Cell, closing, stands
from .cgroups import Cgroup, read_small
from .layout import (
    HOSTNAME,
    KILL_FIRST,
    MB,
    SUPERVISORS,
    SWITCH_CAPABILITIES,
    Channels,
    Plan,
)

CONTROL = "/run/gradeline"
INSIDE = Channels(stdin=5, stdout=6, stderr=7, status=3, lifeline=4)
# A named pipe that is open both ways never blocks, even if the worker has died. The streams are
# plain pipes, since opening /dev/stdin would block on a named one once its input has ended.
PROLOGUE = f"""
    exec 9<>{CONTROL}/status {INSIDE.status}>{CONTROL}/status 9>&-
    exec 9<>{CONTROL}/lifeline {INSIDE.lifeline}<{CONTROL}/lifeline 9>&-
    exec {INSIDE.stdin}< <(:) {INSIDE.stdout}> >(:) {INSIDE.stderr}> >(:)
    wait
"""
FOLDERS = {WORK: 0o777, "/tmp": 0o777, "/mnt": 0o755}
OWNER_LABEL, WORKER_LABEL = "gradeline.owner", "gradeline.worker"
RUNTIME_THREADS = 8
"""What the engine's runtime needs inside the container's cgroup while it starts."""


class Docker:
    name = "docker"
    has_cgroups = True

    def __init__(self) -> None:
        if not (os.environ.get("DOCKER_HOST") or "unix:").startswith("unix:"):
            raise GraderError("The engine must be on this machine, but DOCKER_HOST is no socket.")
        self._images: set[str] = set()
        try:
            self._client = docker.from_env(timeout=SETUP_SECONDS)
            facts = self._client.info()
            if "name=rootless" in (facts.get("SecurityOptions") or []):
                raise GraderError("The engine is rootless, so its files are out of reach.")
            if not (facts["MemoryLimit"] and facts["PidsLimit"]):
                raise GraderError("The engine can't limit memory and processes on this kernel.")
            self._sweep()
        except (DockerException, OSError) as error:
            raise GraderError(f"The engine doesn't answer. {error}") from error

    def make(self, plan: Plan) -> Cell:
        if plan.user == 0:
            raise GraderError("This container has no user but root to run programs as.")
        try:
            with ExitStack() as kept, tempfile.TemporaryDirectory(dir=area("control")) as folder:
                cell = self._make(plan, Path(folder), kept)
                cell.cleanup = kept.pop_all()
                return cell
        except DockerException as error:
            raise GraderError(f"The sandbox could not be set up. {error}") from error

    def close(self) -> None:
        self._client.close()

    def _make(self, plan: Plan, control: Path, kept: ExitStack) -> Cell:
        for name in ("status", "lifeline"):
            os.mkfifo(control / name)
        status = closing(kept, os.open(control / "status", os.O_RDONLY | os.O_NONBLOCK))
        lifeline = closing(kept, os.open(control / "lifeline", os.O_RDWR))
        container = self._create(plan, control)
        kept.callback(_remove, container)
        container.start()
        container.reload()
        pid = container.attrs["State"]["Pid"]
        while not stands(status, seconds=1):
            container.reload()
            if container.status != "running":
                raise GraderError("The sandbox could not be set up. Its container stopped.")
        seen = Path(f"/proc/{pid}/root{CONTROL}")
        if not (os.access(seen, os.F_OK) and seen.samefile(control)):
            raise GraderError("The engine's containers aren't processes of this machine.")

        def stream(fd: int, mode: int) -> int:
            ours = closing(kept, os.open(f"/proc/{pid}/fd/{fd}", mode | os.O_NONBLOCK))
            os.fchown(ours, plan.user, plan.group)
            return ours

        stdin = stream(INSIDE.stdin, os.O_WRONLY)
        stdout, stderr = (stream(fd, os.O_RDONLY) for fd in (INSIDE.stdout, INSIDE.stderr))
        channels = Channels(stdin, stdout, stderr, status, lifeline)
        return Cell(plan, pid, channels, Cgroup.of(pid), kept)

    def _create(self, plan: Plan, control: Path) -> Container:
        mounts = {**plan.mounts, CONTROL: control}
        for name, text in plan.etc.items():
            mounts[f"/etc/{name}"] = file = control / name
            file.write_text(text)
            file.chmod(0o644)
        limits, profile = plan.command.limits, seccomp.docker_profile(plan.seems_root)
        # /etc keeps the mode of the engine's own, so only its owner can write to it.
        options = f"exec,mode=777,uid={plan.user}" if plan.seems_root else "exec,mode=777"
        return self._client.containers.create(
            self._image(plan.links),
            plan.supervisor(INSIDE, f"echo {KILL_FIRST} >/proc/self/oom_score_adj", PROLOGUE),
            hostname=HOSTNAME,
            user=f"{os.geteuid()}:{os.getegid()}",
            userns_mode="host",
            network_mode="none",
            ipc_mode="none",
            read_only=True,
            mounts=[Mount(at, str(path), "bind", read_only=True) for at, path in mounts.items()],
            tmpfs={at: f"{options},size={size}" for at, size in plan.writable_bytes.items()},
            cap_drop=["ALL"],
            cap_add=list(SWITCH_CAPABILITIES) if plan.switches_user else [],
            security_opt=["no-new-privileges", f"seccomp={profile}"],
            mem_limit=limits.memory_mb * MB,
            memswap_limit=limits.memory_mb * MB,
            pids_limit=max(limits.processes + SUPERVISORS, RUNTIME_THREADS),
            init=False,
            auto_remove=True,
            log_config=LogConfig(type="none"),
            labels={OWNER_LABEL: _owner(), WORKER_LABEL: _worker(str(os.getpid()))},
        )

    def _image(self, links: dict[str, str]) -> str:
        if (name := f"gradeline-base:{key_of(links, FOLDERS)[:12]}") not in self._images:
            self._make_image(name, links)
            self._images.add(name)
        return name

    def _make_image(self, name: str, links: dict[str, str]) -> None:
        """Only links and empty folders: everything else is mounted."""
        with suppress(ImageNotFound):
            self._client.images.get(name)
            return
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for path in (*links, *FOLDERS):
                entry = tarfile.TarInfo(path.lstrip("/"))
                entry.type = tarfile.SYMTYPE if path in links else tarfile.DIRTYPE
                entry.linkname, entry.mode = links.get(path, ""), FOLDERS.get(path, 0o777)
                tar.addfile(entry)
        self._client.api.import_image_from_data(archive.getvalue(), *name.split(":"))

    def _sweep(self) -> None:
        """Removes the containers of this user's dead workers."""
        for container in self._client.containers.list(
            all=True, filters={"label": f"{OWNER_LABEL}={_owner()}"}, ignore_removed=True
        ):
            worker = container.labels[WORKER_LABEL]
            if worker != _worker(worker.partition("@")[0]):
                _remove(container)


def _owner() -> str:
    """Those who can tell whether each other's process ids are alive."""
    return f"{os.geteuid()}@{Path('/proc/self/ns/pid').stat().st_ino}"


def _worker(pid: str) -> str:
    """A process id with its start time, which no later process shares."""
    fields = read_small(f"/proc/{pid}/stat").rpartition(b")")[2].split()
    return f"{pid}@{int(fields[19]) if fields else ''}"


def _remove(container: Container) -> None:
    """The engine may be removing it already."""
    with suppress(APIError):
        container.remove(force=True)
    with suppress(APIError):
        container.wait(condition="removed")
