"""The assignment of a generated course, and results of every quality for it."""

import random

from gradeline_pipeline import read_assignment
from gradeline_sdk import Factor, Files, Finding, Result, Source, StepResult, TestResult, Verdict
from gradeline_server.assignments.folders import Folder

POINTS, MANUAL_POINTS, TESTS, VARIANTS = 80, 20, 20, 60
SOURCE = "class Meter {\n" + "    int left(int minutes) { return minutes - 1; }\n" * 200 + "}\n"
ERRORS = ("';' expected", "cannot find symbol", "missing return statement")
RULES = ("MagicNumber", "MissingJavadocMethod", "NeedBraces", "UnusedImports", "LineLength")
SETTINGS = """title = "{title}"
points = {points}
manual_points = {manual_points}
required_files = ["Meter.java"]

[[steps]]
use = "java.compile"

[[steps]]
use = "java.reference-tests"
"""


def folder(title: str, files: Files) -> Folder:
    """These files, with settings that fit the results."""
    settings = SETTINGS.format(title=title, points=POINTS, manual_points=MANUAL_POINTS)
    return read_assignment({**files, "assignment.toml": settings.encode()})


def results(chance: random.Random) -> list[Result]:
    """From the worst to the best. The first few don't compile."""
    return [_result(chance, number) for number in range(VARIANTS)]


def _result(chance: random.Random, number: int) -> Result:
    errors = [
        Finding(file="Meter.java", line=2, severity="error", message=message)
        for message in ERRORS[number : number + 1]
    ]
    passed = 0 if errors else round(TESTS * (number / (VARIANTS - 1)) ** 0.6)
    easiest = sorted(range(TESTS), key=lambda test: test + chance.gauss(0, 4))[:passed]
    tests = [
        TestResult(
            name=f"keeps the time in case {test + 1}",
            group="MeterTest",
            status=Verdict.PASSED if test in easiest else Verdict.FAILED,
        )
        for test in range(TESTS)
    ]
    findings = [
        Finding(file="Meter.java", line=line, rule=rule, message="This breaks a rule of style.")
        for line, rule in enumerate(RULES, 2)
        if chance.random() < 1.5 / line
    ]
    steps = (
        StepResult(
            use="java.compile", title="Compile", fraction=not errors, findings=tuple(errors)
        ),
        StepResult(
            use="java.reference-tests",
            title="Reference tests",
            factor=Factor.VALIDITY,
            fraction=passed / TESTS,
            tests=tuple(tests),
        ),
        StepResult(use="java.style", title="Style", fraction=1, findings=tuple(findings)),
    )
    return Result(
        status="graded",
        score=POINTS * passed / TESTS,
        max_score=POINTS + MANUAL_POINTS,
        points=POINTS,
        provisional=True,
        factors={Factor.VALIDITY: passed / TESTS},
        steps=steps,
        sources=(Source(path="Meter.java", text=SOURCE),),
    )
