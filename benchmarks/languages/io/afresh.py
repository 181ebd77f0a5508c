"""The baseline of `io.tests`: a script that compiles, and starts the program for each case."""

import json
import os
import subprocess
from collections import Counter
from functools import partial
from pathlib import Path

import click
from gradeline_pipeline import read_assignment, read_path, unpack_assignment
from gradeline_sandbox import install
from gradeline_sdk import Toolchain

from ...verdicts import Verdicts, comparable_test

COMMANDS = {
    "c": (["gcc", "-Wall", "-o", "peak", "peak.c"], ["./peak"]),
    "java": (["javac", "Peak.java"], ["java", "-ea", "Peak"]),
    "python": ([], ["python", "peak.py"]),
}


class Afresh:
    def __init__(self, language: str, assignment: Path) -> None:
        steps = read_assignment(unpack_assignment(read_path(assignment))).steps
        toolchain = Toolchain(conda=steps[0].plugin.toolchain.conda)
        prefix = install(toolchain, partial(click.echo, err=True))
        self._env = {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.defpath}"}
        self._compile, self._start = COMMANDS[language]
        self._inputs = sorted(assignment.glob("reference/*.in"))

    def grade(self, folder: Path) -> None:
        def run(argv: list[str], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
            work = folder / "submission"
            return subprocess.run(argv, input=stdin, cwd=work, env=self._env, capture_output=True)

        if self._compile:
            run(self._compile).check_returncode()
        verdicts = {}
        for case in self._inputs:
            done = run(self._start, case.read_bytes())
            is_right = _lines(done.stdout) == _lines(case.with_suffix(".out").read_bytes())
            verdicts[case.stem] = "passed" if is_right and not done.returncode else "failed"
        (folder / "verdicts.json").write_text(json.dumps(verdicts))

    def verdicts(self, folder: Path) -> Verdicts:
        verdicts = json.loads((folder / "verdicts.json").read_text())
        tests = Counter(comparable_test("", name, status) for name, status in verdicts.items())
        return Verdicts(tests=tests, coverage={}, findings=set())


def _lines(output: bytes) -> list[bytes]:
    return [line.rstrip() for line in output.rstrip().splitlines()]
