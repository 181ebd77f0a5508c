"""The files of a project that can be run as programs."""

from pathlib import PurePosixPath

from gradeline_sdk import Context, Program, Project

from .build import PythonBuild
from .commands import harness, overhead_mb

STARTUP_SECONDS = 0.1
MAIN_NAMES = ("main", "__main__")


def programs(context: Context, project: Project, build: PythonBuild) -> list[Program]:
    code = {path: it for path, it in build.modules.items() if it.role == "code" and not it.problem}
    imported = {name for module in code.values() for name in module.imports}

    def unlikeliness(path: str) -> tuple[bool, ...]:
        stem = PurePosixPath(path).stem
        return stem in imported, path not in project.provided, stem not in MAIN_NAMES

    packages = build.options.packages
    launcher = harness(context, "launcher", packages=packages)
    runner = harness(context, "relauncher", packages=packages)
    return [
        Program(
            names=(path, PurePosixPath(path).name, PurePosixPath(path).stem),
            command=launcher.model_copy(update={"argv": (*launcher.argv, path)}),
            files=build.recoded,
            overhead_mb=overhead_mb(packages),
            startup_seconds=STARTUP_SECONDS,
            runner=runner,
            entry=(path,),
        )
        for path in sorted((path for path in code if code[path].acts), key=unlikeliness)
    ]
