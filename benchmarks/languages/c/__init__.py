"""The C and C++ workloads: the five steps, with Catch2 and with GoogleTest."""

import re
from collections.abc import Callable

from gradeline_sdk import Files
from gradeline_server.demo.examples import read_example

from ...workload import EXAMPLES, Workload
from .afresh import Afresh


def workloads() -> list[Workload]:
    return [
        _from_example("cpp-catch2", "cpp-lift"),
        _from_example("cpp-catch2-given-header", "cpp-lift", given="lift.h"),
        _from_example("c-gtest", "c-run-length"),
    ]


def _from_example(name: str, folder: str, given: str = "") -> Workload:
    """A header that every submission shares lets the reference tests be compiled once."""
    example = read_example(EXAMPLES / folder)
    assignment = dict(example.files)
    # The baseline would stop at a sanitizer's first report.
    assignment["assignment.toml"] = re.sub(
        rb"sanitizers = .*\n", b"", assignment["assignment.toml"]
    )
    if given:
        assignment[f"provided/{given}"] = assignment.pop(f"solution/{given}")
        assignment["assignment.toml"] = re.sub(
            rb"required_files.*\n", b"", assignment["assignment.toml"]
        )
    bases = [
        {path: content for path, content in example.samples[sample].files.items() if path != given}
        for sample in ("perfect", "buggy")
    ]
    return Workload(
        name=name,
        assignment=assignment,
        submission=_varied(bases),
        baseline=Afresh,
        measures=("warm", "sustained") if given else ("warm",),
    )


def _varied(bases: list[dict[str, bytes]]) -> Callable[[int], Files]:
    """Takes turns among the bases, and ends each file with code that no other one has."""

    def submission(number: int) -> Files:
        files = {}
        for place, (path, content) in enumerate(sorted(bases[number % len(bases)].items())):
            body = ";" if path.endswith(".h") else f" {{ return value ^ {number}; }}"
            files[path] = content + f"\nint mix{number}_{place}(int value){body}\n".encode()
        return files

    return submission
