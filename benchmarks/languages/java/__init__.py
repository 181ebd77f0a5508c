"""The Java workloads: the five steps on a small class, a project and a large submission."""

import re
from collections.abc import Callable

from gradeline_sdk import Files, matches
from gradeline_server.demo.examples import read_example

from ...workload import EXAMPLES, Workload
from . import generated
from .ant import AntBuild


def workloads() -> list[Workload]:
    large = Workload(
        name="java-large",
        assignment=generated.assignment(),
        submission=_varied(generated.submission(faulty=False), generated.submission(faulty=True)),
        baseline=AntBuild,
    )
    return [
        _from_example("java-small", "java-small-streak", ("warm", "sustained", "cold")),
        _from_example("java-project", "java-project-metro", ("warm",)),
        large,
    ]


def _from_example(name: str, folder: str, measures: tuple[str, ...]) -> Workload:
    """The buggy code meets the solution's tests, so that every submission runs as many."""
    example = read_example(EXAMPLES / folder)
    perfect, buggy = (example.samples[sample].files for sample in ("perfect", "buggy"))
    tests = {path: content for path, content in perfect.items() if matches(path, ["*Test.java"])}
    return Workload(
        name=name,
        assignment=example.files,
        submission=_varied(perfect, {**buggy, **tests}),
        baseline=AntBuild,
        measures=measures,
    )


def _varied(*bases: Files) -> Callable[[int], Files]:
    """Takes turns among the bases, and ends each class with a method that no other one has."""

    def submission(number: int) -> Files:
        method = b"\n    private int mix%d(int value) {\n        return value ^ %d;\n    }\n}\n"
        return {
            path: re.sub(rb"}\s*\Z", method % (number, number), content)
            if path.endswith(".java")
            else content
            for path, content in bases[number % len(bases)].items()
        }

    return submission
