"""The files of a project that can be run as programs."""

import json
from pathlib import PurePosixPath

from gradeline_sdk import Context, Files, Program, Project, Variant

from .build import PythonBuild
from .commands import HERE, harness, overhead_mb

STARTUP_SECONDS = 0.1
STARTER = ".gradeline-start"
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
    starter = _starter(context, build) if project.concealed else {}
    words = (f"{STARTER}.py",) if starter else ()
    return [
        Program(
            names=(path, PurePosixPath(path).name, PurePosixPath(path).stem),
            command=launcher.model_copy(update={"argv": (*launcher.argv, *words, path)}),
            files={**build.recoded, **starter},
            overhead_mb=overhead_mb(packages),
            startup_seconds=STARTUP_SECONDS,
            runner=runner,
            entry=(*words, path),
        )
        for path in sorted((path for path in code if code[path].acts), key=unlikeliness)
    ]


def _starter(context: Context, build: PythonBuild) -> Files:
    """Runs the project from bytecode, as its working folder has no concealed source."""
    variant = context.find(Variant) or Variant(project=context.project)
    plan = {
        "bytecode": {
            path: it.bytecode
            for path, it in build.modules.items()
            if it.role == "code" and it.bytecode
        },
        "lines": {
            path: [at and (at.file, at.line) for at in origins]
            for path, origins in variant.lines.items()
        },
        "written": variant.written,
    }
    code = (HERE / "concealed.py").read_bytes()
    return {f"{STARTER}.py": code, f"{STARTER}.json": json.dumps(plan).encode()}
