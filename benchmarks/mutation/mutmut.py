"""mutmut on the Python plugin's own Python and pytest, with less patience than its default."""

import ast
import re
import subprocess
from pathlib import Path

from gradeline_pipeline.plugins.installed import installed_plugins
from gradeline_sandbox import install
from gradeline_sdk import Files

from ..measures import CORES
from ..workload import scratch, write
from .run import Run, progress, timed

MUTMUT = "mutmut==3.10.0"
DIFFS = """
import sys
from mutmut.mutation.diff_apply import get_diff_for_mutant
print(*map(get_diff_for_mutant, sys.argv[1:]), sep="\\0")
"""
ALIVE = ("survived", "no tests")


def mutmut(files: Files, libraries: Files) -> Run:
    """A file is a test if its name has `test` in it."""
    toolchain = next(it.toolchain for it in installed_plugins() if it.manifest.name == "python")
    prefix = install(toolchain.model_copy(update={"pypi": (*toolchain.pypi, MUTMUT)}), progress)
    python = [str(prefix / "bin/python"), "-c"]
    command = [*python, "from mutmut.__main__ import cli; cli()"]
    tests = [path for path in files if "test" in path]
    settings = (
        f"[tool.mutmut]\nsource_paths = {[it for it in files if it not in tests]}\n"
        f"also_copy = {tests}\npytest_add_cli_args_test_selection = {tests}\n"
        "timeout_multiplier = 2.0\n"
    )
    with scratch() as folder:
        write({**files, "pyproject.toml": settings.encode()}, folder)
        argv = [*command, "run", f"--max-children={CORES}"]
        seconds, loop_seconds = timed(argv, folder, "Running mutation testing")
        results = _output([*command, "results", "--all=true"], folder)
        statuses = dict(re.findall(r"(\S+): (.*)", results))
        alive = [name for name, status in statuses.items() if status in ALIVE]
        diffs = _output([*python, DIFFS, *alive], folder).split("\0") if alive else []
    return Run(
        mutants=len(statuses),
        survivors=len(alive),
        lines={_place(name, diff, files) for name, diff in zip(alive, diffs, strict=True)},
        seconds=seconds,
        loop_seconds=loop_seconds,
    )


def _output(argv: list[str], folder: Path) -> str:
    return subprocess.run(argv, cwd=folder, check=True, capture_output=True, text=True).stdout


def _place(mutant: str, diff: str, files: Files) -> tuple[str, int]:
    """mutmut names a function, and shows a diff of it with lines of its own."""
    header, _, *rows = diff.split("\n")
    path = header.removeprefix("--- ")
    source = files[path].decode()
    node: ast.AST = ast.parse(source)
    for name in re.sub(r".*\.x[_ǁ]|__mutmut_\d+$", "", mutant).split("ǁ"):
        node = next(it for it in ast.iter_child_nodes(node) if getattr(it, "name", "") == name)
    first = getattr(node, "lineno", 1)
    old = next((row[1:].strip() for row in rows if row.startswith("-")), None)
    lines = enumerate(source.split("\n")[first - 1 :], first)
    return Path(path).name, next((at for at, line in lines if line.strip() == old), first)
