"""Offers each file that has a `main` as a program."""

import posixpath
from collections.abc import Iterator

from gradeline_sdk import WORK, Command, Context, Program, Project

from .build import NativeBuild
from .tools import SANITIZER_SETTINGS, harness_file
from .tree import stem

EXECUTABLE = ".gradeline-program"


def programs(context: Context, project: Project, build: NativeBuild) -> Iterator[Program]:
    toolchain, entry = build.settings.toolchain, (f"{WORK}/{EXECUTABLE}",)
    # A sanitizer's report is shown as it is printed, so it needs names and lines.
    env = {
        name: it.replace("symbolize=0", "symbolize=1") for name, it in SANITIZER_SETTINGS.items()
    }
    for path, executable in build.programs.items():
        building = Command(
            argv=("gcc", "-O2", "launcher.c", "-o", "out/launcher"), toolchain=toolchain
        )
        launcher = context.build(building, {"launcher.c": harness_file("launcher.c")})
        yield Program(
            names=(path, posixpath.basename(path), stem(path)),
            command=Command(argv=entry, env=env, toolchain=toolchain),
            files={EXECUTABLE: executable},
            executable=(EXECUTABLE,),
            overhead_mb=build.settings.overhead_mb,
            runner=Command(
                argv=("/mnt/launcher/launcher",),
                env=env,
                mounts={"launcher": launcher},
                toolchain=toolchain,
            ),
            runner_repeats=True,
            entry=entry,
        )
