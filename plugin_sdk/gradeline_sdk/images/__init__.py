"""A root file system that a set-up script has changed, for graders written for a container.

The script's `apt-get install` and `pip install` only note what they are asked for. It is run again,
from the start, with a toolchain that has those packages, until it asks for nothing new. What it
then leaves is kept, and each run gets a fresh copy.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files as package_files
from typing import Annotated

from pydantic import Field

from ..commands import SYSTEM, Budget, Command, Completed, Folder, Limits, Toolchain
from ..context import Context
from ..errors import GraderError, ToolFailure
from ..files import Files
from ..steps import Options
from ..stops import explain_stop
from .packages import not_installed, toolchain_for

OWN_FOLDERS = ("/home", "/opt", "/root", "/srv", "/var")
PREINSTALLED = (
    *("build-essential", "python3", "perl", "git", "curl", "wget"),
    *("unzip", "zip", "bzip2", "xz-utils", "dos2unix", "file", "procps"),
)
MAX_ROUNDS = 8
SET_UP_BUDGET = Budget(cpu_seconds=600, wall_seconds=3600, output_mb=64)
PROCESSES = 1024
OTHER_USER = (
    "The autograder makes or becomes another user, as it would to keep its files from students' "
    "code. Here everything runs as one user. To accept that, set `one_user = true` in the step."
)


class ImageOptions(Options):
    total_seconds: float = Field(default=300, gt=0, le=3600)
    """CPU seconds for one submission."""
    memory_mb: int = Field(default=2048, ge=64)
    """The most memory that it may use, with the files that it has made."""
    disk_mb: int = Field(default=1024, ge=16)
    """The most that its files may take. Set-up needs twice what it leaves."""
    apt: tuple[str, ...] = PREINSTALLED
    """Ubuntu's names of the packages that are there from the start."""
    substitutes: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For Ubuntu's name of a package, the conda-forge packages to install in its place."""
    folders: tuple[Annotated[str, Field(pattern=r"^/\w[\w.-]*$")], ...] = ()
    """Top-level folders that it writes to besides the usual ones, such as `/data`."""
    one_user: bool = False
    """Lets `useradd`, `su` and `sudo -u` seem to work, though they keep nothing from students."""


@dataclass(frozen=True)
class Image:
    """Paths of files are absolute, less their first slash. All files can be run."""

    context: Context
    options: ImageOptions
    folder: str
    """Where scripts start."""
    toolchain: Toolchain
    kept: Folder | None = None

    @classmethod
    def set_up(
        cls,
        context: Context,
        options: ImageOptions,
        folder: str,
        files: Files,
        script: str = "/dev/null",
    ) -> "Image":
        """Runs the bash `script` among the files, unless it has before. Raises GraderError."""
        given = context.store({**files, **({"etc/one-user": b""} if options.one_user else {})})
        met = [f"apt {name}" for name in options.apt]
        for _ in range(MAX_ROUNDS):
            image = cls(context, options, folder, toolchain_for(met, options.substitutes))
            command = image._boot("set-up", script, *image._own_folders, given=given)
            try:
                kept = context.build(command, {"met": "\n".join(met).encode()}, SET_UP_BUDGET)
            except GraderError as error:
                raise not_installed(error, met, options.substitutes) from None
            if not (unmet := _unmet(context, kept)):
                return cls(context, options, folder, image.toolchain, kept)
            met += unmet
        raise GraderError(f"The set-up keeps asking for more packages, lately {', '.join(unmet)}.")

    def run(self, argv: tuple[str, ...], files: Files, result: str = "") -> Completed:
        """All output is in `stdout`. The file at the path `result` is in `files`, if it exists."""
        done = self.context.run(
            self._boot("run", result, *argv, image=self.kept),
            {f"given/{path}": content for path, content in files.items()},
            budget=Budget(cpu_seconds=self.options.total_seconds, output_mb=64),
            executable=["*"],
            collect=["out"],
        )
        if "out/other-user" in done.files:
            raise ToolFailure("Your code can't be run as another user here.", OTHER_USER)
        found = {result: done.files["out/result"]} if "out/result" in done.files else {}
        return done.model_copy(update={"files": found})

    def why_stopped(self, done: Completed) -> str:
        """For a student, if it ran into a limit."""
        seconds, memory_mb = self.options.total_seconds, self.options.memory_mb
        return explain_stop(done.limit, seconds, memory_mb)[1] if done.limit else ""

    @property
    def _own_folders(self) -> tuple[str, ...]:
        top = f"/{self.folder.split('/')[1]}"
        return tuple(sorted({*OWN_FOLDERS, top, *self.options.folders} - {"/usr", "/etc"}))

    def _boot(self, mode: str, *arguments: str, **mounts: Folder | None) -> Command:
        memory_mb, disk_mb = self.options.memory_mb, self.options.disk_mb
        mounts["kit"] = self.context.store(_kit())
        return Command(
            argv=(f"{SYSTEM}/bin/bash", "/mnt/kit/boot.sh", mode, self.folder, *arguments),
            env={"LC_ALL": "C", "MEMORY_MB": str(memory_mb)},
            mounts={name: folder for name, folder in mounts.items() if folder},
            limits=Limits(memory_mb=memory_mb, disk_mb=disk_mb, processes=PROCESSES),
            toolchain=self.toolchain,
            own_folders=self._own_folders,
        )


def _unmet(context: Context, kept: Folder) -> list[str]:
    script = "test ! -e /mnt/kept/other-user && cat /mnt/kept/unmet"
    command = Command(argv=("sh", "-c", script), mounts={"kept": kept}, toolchain=Toolchain())
    if (done := context.run(command)).exit_code:
        raise GraderError(OTHER_USER)
    return list(dict.fromkeys(done.stdout.decode(errors="replace").splitlines()))


@cache
def _kit() -> Files:
    entries = package_files(__package__).joinpath("kit").iterdir()
    return {entry.name: entry.read_bytes() for entry in entries if entry.is_file()}
