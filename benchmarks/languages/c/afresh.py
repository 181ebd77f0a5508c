"""The C and C++ baseline: the plugin's own tools, started afresh, as a grading script does."""

import json
import os
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import click
from gradeline_plugins.c.coverage import file_coverage
from gradeline_plugins.c.gcov import Counts
from gradeline_plugins.c.kits import PACKAGES
from gradeline_plugins.c.style import NativeStyleOptions, arguments
from gradeline_plugins.c.text import Text
from gradeline_plugins.c.tools import CPPCHECK, GXX
from gradeline_sandbox import install
from gradeline_sdk import Toolchain

from ...verdicts import Verdicts, comparable_test


class Afresh:
    """The tests use GoogleTest or Catch2. Both libraries come prebuilt."""

    def __init__(self, assignment: Path) -> None:
        self._is_c = any(assignment.glob("solution/*.c"))
        self._assignment = assignment
        (self._reference,) = assignment.glob("reference/*.cpp")
        self._is_gtest = "gtest.h" in self._reference.read_text()
        packages = (*GXX.conda, *CPPCHECK.conda, PACKAGES["gtest"], PACKAGES["catch3"])
        prefix = install(Toolchain(conda=packages), lambda message: click.echo(message, err=True))
        self._environment = os.environ | {"PATH": f"{prefix}/bin{os.pathsep}{os.environ['PATH']}"}
        self._in_c = assignment.parent / "in_c.hpp"
        headers = assignment.glob("provided/*.h") if self._is_c else ()
        self._in_c.write_text("".join(f'extern "C" {{\n#include "{it}"\n}}\n' for it in headers))

    def grade(self, folder: Path) -> None:
        def run(*argv: str | Path, check: bool = True) -> bytes:
            done = subprocess.run(argv, cwd=folder, env=self._environment, capture_output=True)
            if check and done.returncode:
                raise click.ClickException(f"{argv[0]} failed:\n{done.stderr.decode()}")
            return done.stdout

        submission = folder / "submission"
        (own,) = submission.glob("*_test.cpp")
        (code,) = set(submission.glob("*.c*")) - {own}
        paths = (f"-I{submission}", f"-I{self._assignment}/provided")
        cpp = ("g++", "-std=gnu++17" if self._is_c else "-std=gnu++20", "-include", self._in_c)
        compiler = ("gcc", "-std=gnu17") if self._is_c else cpp
        libraries = ("-lgtest_main", "-lgtest") if self._is_gtest else ("-lCatch2Main", "-lCatch2")
        report = "--gtest_output=xml:{}.xml" if self._is_gtest else "--reporter=xml::out={}.xml"
        covered = ("--coverage", f"-fprofile-filter-files=^{submission}/[^_]*$")

        run(*compiler, "-Wall", "--coverage", *paths, "-c", code, "-o", "code.o")
        for tests, flags in ((own, covered), (self._reference, ())):
            run(*cpp, *flags, *paths, "-c", tests, "-o", f"{tests.stem}.o")
            run(
                "g++",
                f"{tests.stem}.o",
                "code.o",
                "--coverage",
                "-pthread",
                *libraries,
                "-o",
                "tests",
            )
            run("./tests", report.format(f"report-{tests.stem}"), check=False)
            if tests == own:
                counters = run("gcov", "-jtb", *folder.glob("*.gcno"))
                (folder / "gcov.json").write_bytes(counters)
        rules = arguments(NativeStyleOptions(), is_c=self._is_c)
        run("cppcheck", *rules, *paths, "--output-file=cppcheck.xml", code)

    def verdicts(self, folder: Path) -> Verdicts:
        counts: dict[Path, Counts] = {}
        for report in (folder / "gcov.json").read_text().splitlines():
            for file in json.loads(report)["files"]:
                counts.setdefault(Path(file["file"]), Counts()).add(file)
        return Verdicts(
            tests=Counter(
                test for report in folder.glob("report-*.xml") for test in _tests(report)
            ),
            coverage={
                (path.name, metric): (counter.covered, counter.total)
                for path, each in counts.items()
                if path.parent == folder / "submission"
                for metric, counter in file_coverage(
                    path.name, Text(path.read_text()), each, compiled=True
                ).counters.items()
                if counter.total
            },
            findings={
                (Path(place.attrib["file"]).name, int(place.attrib["line"]))
                for place in ElementTree.parse(folder / "cppcheck.xml").iterfind(
                    ".//error/location[1]"
                )
            },
        )


def _tests(report: Path) -> Iterator[tuple[str, str, str]]:
    root = ElementTree.parse(report)
    for case in root.iter("testcase"):
        status = "passed" if case.find("failure") is None else "failed"
        yield comparable_test(case.attrib["classname"], case.attrib["name"], status)
    for case in root.iter("TestCase"):
        status = "failed" if case.find("OverallResult[@success='true']") is None else "passed"
        yield comparable_test(Path(case.attrib["filename"]).stem, case.attrib["name"], status)
