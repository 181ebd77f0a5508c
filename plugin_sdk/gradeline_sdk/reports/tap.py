"""Reads the Test Anything Protocol. Subtests count through the point that sums them up."""

import re
from textwrap import dedent

from ..results import TestResult, Verdict
from .report import ToolReport, UnreadableReport

PLAN = re.compile(r"1\.\.(\d{1,4})\s*(?:#.*)?")
POINT = re.compile(
    r"(?P<not>not )?ok(?:\s+(?P<number>\d{1,9})\b)?(?:\s+(?:-(?:\s|$))?(?P<rest>.*))?"
)
DIRECTIVE = re.compile(r"(?:^|\s)#\s*(skip|todo)", re.IGNORECASE)
NOT_REACHED = "The run ended before this test."


def read_tap(text: str) -> ToolReport:
    points: list[tuple[re.Match[str], list[str]]] = []
    planned = None
    for line in text.split("\n"):
        if line.lower().startswith("bail out!"):
            break
        if plan := PLAN.fullmatch(line):
            planned = max(int(plan[1]), planned or 0)
        elif point := POINT.fullmatch(line):
            points.append((point, []))
        elif points and line.startswith(("#", " ")) and line.strip() not in ("---", "..."):
            points[-1][1].append(line.removeprefix("#"))
    if planned is None:
        raise UnreadableReport("It has no plan, such as 1..5, so the tests may not all have run.")
    tests: dict[int, TestResult] = {}
    for place, (point, remarks) in enumerate(points, 1):
        number = int(point["number"] or place)
        # Of two lines with one number, a failure stands.
        if number not in tests or point["not"]:
            tests[number] = _test(number, point, remarks)
    unreached = TestResult(name="", status=Verdict.ERROR, message=NOT_REACHED)
    return ToolReport(
        tests=tuple(
            tests.get(number) or unreached.model_copy(update={"name": f"Test {number}"})
            for number in range(1, planned + 1)
        )
    )


def _test(number: int, point: re.Match[str], remarks: list[str]) -> TestResult:
    name, *directive = DIRECTIVE.split(point["rest"] or "", maxsplit=1)
    status = Verdict.FAILED if point["not"] else Verdict.PASSED
    if directive and (point["not"] or directive[0].lower() == "skip"):
        status = Verdict.SKIPPED
    return TestResult(
        name=name.strip().replace("\\#", "#") or f"Test {number}",
        status=status,
        message=dedent("\n".join(remarks)).strip() if point["not"] else "",
    )
