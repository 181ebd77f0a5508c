"""The C and C++ workloads: the five steps, with Catch2 and with GoogleTest."""

import re
from collections.abc import Callable

from gradeline_sdk import Files
from gradeline_server.demo.examples import read_example

from ...workload import EXAMPLES, Workload
from .afresh import Afresh

GOOGLETEST_FOR_CATCH2 = {
    rb"catch2/catch_test_macros.hpp": rb"gtest/gtest.h",
    rb"CHECK\((.*) == (Floors{.*})\);": rb"EXPECT_EQ(\1, (\2));",
    rb"CHECK\((.*) == (.*)\);": rb"EXPECT_EQ(\1, \2);",
    rb"CHECK\(": rb"EXPECT_TRUE(",
    rb"REQUIRE\(": rb"ASSERT_TRUE(",
    rb"CHECK_FALSE": rb"EXPECT_FALSE",
    rb"CHECK_THROWS_AS": rb"EXPECT_THROW",
    rb"CHECK_NOTHROW": rb"EXPECT_NO_THROW",
}


def workloads() -> list[Workload]:
    return [
        _from_example("cpp-catch2", "cpp-lift"),
        _from_example("cpp-catch2-given-header", "cpp-lift", given="lift.h"),
        _from_example("cpp-gtest", "cpp-lift", reworded=_in_googletest),
        _from_example("c-gtest", "c-run-length"),
    ]


def _from_example(
    name: str, folder: str, given: str = "", reworded: Callable[[bytes], bytes] = bytes
) -> Workload:
    """A header that every submission shares lets the reference tests be compiled once."""
    example = read_example(EXAMPLES / folder)
    assignment = {path: reworded(content) for path, content in example.files.items()}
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
        {path: reworded(it) for path, it in example.samples[sample].files.items() if path != given}
        for sample in ("perfect", "buggy")
    ]
    return Workload(
        name=name,
        assignment=assignment,
        submission=_varied(bases),
        baseline=Afresh,
        measures=("warm", "sustained") if given else ("warm",),
    )


def _in_googletest(content: bytes) -> bytes:
    def declaration(case: re.Match[bytes]) -> bytes:
        return b"TEST(Lifts, %b)" % re.sub(rb"\W", b"", case[1].title())

    for pattern, replacement in GOOGLETEST_FOR_CATCH2.items():
        content = re.sub(pattern, replacement, content)
    return re.sub(rb'TEST_CASE\("(.*)"\)', declaration, content)


def _varied(bases: list[dict[str, bytes]]) -> Callable[[int], Files]:
    """Takes turns among the bases, and ends each file with code that no other one has."""

    def submission(number: int) -> Files:
        files = {}
        for place, (path, content) in enumerate(sorted(bases[number % len(bases)].items())):
            body = ";" if path.endswith(".h") else f" {{ return value ^ {number}; }}"
            files[path] = content + f"\nint mix{number}_{place}(int value){body}\n".encode()
        return files

    return submission
