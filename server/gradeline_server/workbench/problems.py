"""A report's findings, as the editor marks them at their lines."""

from collections.abc import Mapping
from typing import Any

from gradeline_feedback import Report

MAX_PROBLEMS = 100
MAX_MESSAGE_CHARACTERS = 2000

Problem = dict[str, Any]


def problems_in(report: Report) -> list[Problem]:
    """Errors come first."""
    findings = [finding for step in report.steps for finding in step.findings]
    findings.sort(key=lambda finding: finding.severity != "error")
    return [
        finding.model_dump(include={"file", "line", "column", "severity", "explanation"})
        | {"message": finding.message[:MAX_MESSAGE_CHARACTERS]}
        for finding in findings[:MAX_PROBLEMS]
    ]


def problems_still_in(report: Report, texts: Mapping[str, str]) -> list[Problem]:
    """Those in files that are as they were graded, since the lines of others have moved."""
    unchanged = {source.path for source in report.sources if source.text in texts.values()}
    return [problem for problem in problems_in(report) if problem["file"] in unchanged]
