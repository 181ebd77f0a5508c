"""Turns the settings of Web-CAT's Java plugin into a chain of steps."""

import re
from pathlib import PurePosixPath
from typing import Any

from gradeline_sdk import CannotImport, Files, decode

METRICS = ("method", "line", "method+branch", "line+branch", "method+line+branch")
TIME_LIMIT = "student.testingsupport.junit4.AdaptiveTimeout.ceiling"
TELLING = {"testCases", "coverageMetric", "max.score.correctness", "studentsMustSubmitTests"}
TELLING |= {"hintsLimit", "coverageGoal", "max.score.tools"}
LOST = {
    "allStudentTestsMustPass": "a failing test of their own lowers a score, and doesn't zero it",
    "includeTestSuitesInCoverage": "test code never counts toward coverage",
    "minCoverageLevel": "hints don't depend on coverage",
    "junitErrorsHideHints": "hints don't depend on the style of a student's tests",
    "hideHintsWithin": "hints don't depend on the date",
    "useXvfb": "there is no display, so tests that open windows fail",
    "markupProperties": "give single rules their costs in the style step's `rules`",
    "policyFile": "the sandbox takes its place",
}
_SETTING = re.compile(r"^\s*([\w.]+)\s*[=:]\s*(.*?)\s*$", re.MULTILINE)


class Settings:
    """It notes which were read, so that the rest can be listed."""

    def __init__(self, files: Files) -> None:
        found = {it: _parsed(files[it]) for it in files if it.lower().endswith(".properties")}
        self.path = next((it for it in sorted(found) if TELLING & found[it].keys()), "")
        self._unread = found.get(self.path, {})
        self.remarks: list[str] = []

    def text(self, key: str) -> str:
        return self._unread.pop(key, "")

    def name(self, key: str) -> str:
        """The last part of a path, since the rest is a place on Web-CAT's server."""
        return PurePosixPath(self.text(key).replace("\\", "/")).name

    def flag(self, key: str, default: bool = False) -> bool:
        return _is_on(text) if (text := self.text(key)) else default

    def number(self, key: str, default: float, most: float = 10_000) -> float:
        text = self.text(key)
        if text and not (re.fullmatch(r"\d+(\.\d*)?", text) and float(text) <= most):
            raise CannotImport(f"{self.path}: {key} must be a number from 0 to {most:g}.")
        value = float(text or default)
        return int(value) if value.is_integer() else value

    def patterns(self, key: str) -> list[str]:
        """Web-CAT's name classes or files."""
        found = set(re.split(r"[\s,]+", self.text(key))) - {"", "none", "*", "**"}
        return sorted(it.removesuffix(".java").replace(".", "/") + ".java" for it in found)

    def unread(self) -> list[str]:
        lost = [key for key in LOST if self.flag(key)]
        remarks = [f"{key} is not carried over: {LOST[key]}." for key in lost]
        if self._unread:
            remarks.append(f"These settings have no effect here: {', '.join(self._unread)}.")
        return remarks


def chain(settings: Settings, folders: list[str]) -> dict[str, Any]:
    """All of `assignment.toml`, for reference tests in these folders."""
    style_points = settings.number("max.score.tools", 20)
    points = settings.number("max.score.correctness", max(100 - style_points, 0))
    seconds = max(settings.number(TIME_LIMIT, 10_000, most=600_000) / 1000, 0.1)
    limit = {"test_seconds": int(seconds) if seconds.is_integer() else seconds}
    steps: list[dict[str, Any]] = [{"use": "java.compile"}]
    if settings.flag("studentsMustSubmitTests", True):
        steps += [{"use": "java.student-tests", **limit}, _coverage(settings)]
    hints = settings.number("hintsLimit", 3)
    if hints not in (0, 3):
        settings.remarks.append(f"Students see up to 3 hints, where hintsLimit was {hints}.")
    for folder in folders:
        step: dict[str, Any] = {"use": "java.reference-tests", **limit}
        if folder != "reference":
            step |= {"tests": folder, "visibility": "visible"}
        elif not hints:
            step["hints"] = {"*": ""}
        steps.append(step)
    if style_points:
        steps.append(_style(settings, style_points))
    manual = settings.number("max.score.ta", 0)
    return {"points": points, **({"manual_points": manual} if manual else {}), "steps": steps}


def _coverage(settings: Settings) -> dict[str, Any]:
    if not settings.flag("requireSimpleExceptionCoverage"):
        settings.remarks.append(
            "Coverage counts every catch block, where Web-CAT left out the simplest. "
            "If you count lines, consider a lower `goal`."
        )
    return {
        "use": "java.coverage",
        "metric": METRICS[int(settings.number("coverageMetric", 0, most=len(METRICS) - 1))],
        "goal": settings.number("coverageGoal", 100, most=100) or 100,
        "simple_accessors": settings.flag("requireSimpleGetterSetterCoverage"),
        **_choice(settings, "clover.includes", "clover.excludes"),
    }


def _style(settings: Settings, points: float) -> dict[str, Any]:
    each = settings.number("toolDeductionScaleFactor", 1)
    off = {tool.lower(): False for tool in ("Checkstyle", "Pmd") if settings.flag(f"disable{tool}")}
    settings.remarks.append(
        f"Style uses Gradeline's rules, which are fewer than Web-CAT's. A finding costs {each:g} "
        f"of its {points:g} points."
    )
    return {
        "use": "java.style",
        "points": points,
        "deduction_percent": min(round(100 * each / points, 4), 100),
        "cap_percent": 100,
        **off,
        **_choice(settings, "staticAnalysisInclude", "staticAnalysisExclude"),
    }


def _choice(settings: Settings, include: str, exclude: str) -> dict[str, list[str]]:
    both = {"include": settings.patterns(include), "exclude": settings.patterns(exclude)}
    return {key: patterns for key, patterns in both.items() if patterns}


def _parsed(content: bytes) -> dict[str, str]:
    text = re.sub(r"\\\n\s*", "", decode(content))
    found = (_SETTING.fullmatch(line) for line in text.split("\n"))
    return {it[1]: re.sub(r"\\(.)", r"\1", it[2]) for it in found if it and it[2]}


def _is_on(text: str) -> bool:
    return text.lower() not in ("false", "no", "off", "0", "0.0")
