"""What Gradeline and a baseline must agree on, before their times may be compared."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self
from xml.etree import ElementTree

import click


@dataclass(frozen=True, kw_only=True)
class Verdicts:
    tests: Counter[tuple[str, str, str]]
    """By `comparable_test`."""
    coverage: dict[tuple[str, str], tuple[int, int]]
    """Covered and total, by a file's name and a metric. Counters of nothing are left out."""
    findings: set[tuple[str, int]]
    """The file's name and the line of each."""

    @classmethod
    def of_report(cls, report: dict[str, Any]) -> Self:
        """Reads Gradeline's JSON for staff."""
        if report["status"] != "graded":
            raise click.ClickException(f"Gradeline gave {report['status']}: {report['message']}")
        steps = report["steps"]
        return cls(
            tests=Counter(
                comparable_test(test["group"], test["name"], test["status"])
                for step in steps
                for test in step["tests"]
            ),
            coverage={
                (PurePosixPath(file["file"]).name, metric): (counter["covered"], counter["total"])
                for step in steps
                for file in step["coverage"]
                for metric, counter in file["counters"].items()
                if counter["total"]
            },
            findings={
                (PurePosixPath(finding["file"]).name, finding["line"])
                for step in steps
                for finding in step["findings"]
            },
        )


def comparable_test(group: str, name: str, status: str) -> tuple[str, str, str]:
    """Tools differ over packages, parentheses, and what comes before a case's `[number]`."""
    return group.rpartition(".")[2], name[max(name.find("["), 0) :].removesuffix("()"), status


def junit_tests(reports: Iterable[Path]) -> Counter[tuple[str, str, str]]:
    """The tests in JUnit XML files."""
    return Counter(_test(it) for path in reports for it in ElementTree.parse(path).iter("testcase"))


def _test(case: ElementTree.Element) -> tuple[str, str, str]:
    statuses = {"failure": "failed", "error": "error", "skipped": "skipped"}
    status = next((statuses[child.tag] for child in case if child.tag in statuses), "passed")
    return comparable_test(case.attrib["classname"], case.attrib["name"], status)


def check_agreement(gradeline: Verdicts, baseline: Verdicts) -> None:
    """Gradeline may have more findings, as it runs more style tools."""
    differences = {
        "Tests of Gradeline alone": gradeline.tests - baseline.tests,
        "Tests of the baseline alone": baseline.tests - gradeline.tests,
        "Coverage of Gradeline alone": gradeline.coverage.items() - baseline.coverage.items(),
        "Coverage of the baseline alone": baseline.coverage.items() - gradeline.coverage.items(),
        "Findings of the baseline alone": baseline.findings - gradeline.findings,
    }
    if lines := [f"{kind}: {sorted(found)}" for kind, found in differences.items() if found]:
        raise click.ClickException("\n".join(["Gradeline and the baseline disagree.", *lines]))
    if not baseline.tests:
        raise click.ClickException("Neither Gradeline nor the baseline ran any test.")
