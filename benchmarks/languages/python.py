"""The Python workloads, and their baseline: pytest, coverage.py and ruff, each started afresh."""

import json
import subprocess
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
from gradeline_pipeline import read_assignment, read_path, unpack_assignment
from gradeline_sandbox import install
from gradeline_sdk import Files
from gradeline_server.demo.examples import read_example

from ..verdicts import Verdicts, junit_tests
from ..workload import EXAMPLES, Workload

RULES = files("gradeline_plugins.python") / "rules.toml"
CODE = "rainfall.py"
PLUGIN = {
    "plugins/notes/plugin.toml": b'name = "notes"\nversion = "1"',
    "plugins/notes/__init__.py": b"""
from gradeline_sdk import Outcome, decode, step

@step("notes.count")
def count(context, options):
    return Outcome(fraction=not any("TODO" in decode(it) for it in context.files.values()))
""",
}


def workloads() -> list[Workload]:
    example = read_example(EXAMPLES / "python-small-rainfall")
    perfect, buggy = (example.samples[sample].files for sample in ("perfect", "buggy"))
    bases = perfect, {**perfect, CODE: buggy[CODE]}

    def submission(number: int) -> Files:
        """Ends each file with a function that no other one has."""
        function = b"\n\ndef mix%d(value):\n    return value ^ %d\n" % (number, number)
        return {path: content + function for path, content in bases[number % 2].items()}

    small = Workload(
        name="python-small",
        assignment=example.files,
        submission=submission,
        baseline=FreshTools,
        measures=("warm", "sustained"),
    )
    settings = example.files["assignment.toml"] + b'\n[[steps]]\nuse = "notes.count"\npoints = 1\n'
    extended = {**example.files, **PLUGIN, "assignment.toml": settings}
    return [small, replace(small, name="python-uploaded-step", assignment=extended)]


class FreshTools:
    def __init__(self, assignment: Path) -> None:
        steps = read_assignment(unpack_assignment(read_path(assignment))).steps
        self._bin = install(steps[0].plugin.toolchain) / "bin"
        self._reference = assignment / "reference"

    def grade(self, folder: Path) -> None:
        python = self._bin / "python"
        coverage = [python, "-m", "coverage"]
        pytest = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]
        commands: list[list[Any]] = [
            [*coverage, "run", "--branch", f"--include={CODE}", *pytest, "--junitxml=../own.xml"],
            [*coverage, "json", "-o", "../coverage.json"],
            [python, *pytest, self._reference, "--junitxml=../reference.xml"],
            [self._bin / "ruff", "check", "-n", f"--config={RULES}", "--output-format=json"],
        ]
        for argv in commands:
            done = subprocess.run(argv, cwd=folder / "submission", capture_output=True, text=True)
            if done.returncode > 1:
                raise click.ClickException(f"The baseline failed:\n{done.stdout}{done.stderr}")
        (folder / "ruff.json").write_text(done.stdout)

    def verdicts(self, folder: Path) -> Verdicts:
        measured = json.loads((folder / "coverage.json").read_text())["files"][CODE]
        whole = measured["summary"]
        ran = [bool(it["executed_lines"]) for name, it in measured["functions"].items() if name]
        return Verdicts(
            tests=junit_tests(folder.glob("*.xml")),
            coverage={
                (CODE, "line"): (whole["covered_lines"], whole["num_statements"]),
                (CODE, "branch"): (whole["covered_branches"], whole["num_branches"]),
                (CODE, "method"): (sum(ran), len(ran)),
            },
            findings={
                (Path(remark["filename"]).name, remark["location"]["row"])
                for remark in json.loads((folder / "ruff.json").read_text())
            },
        )
