"""Reads the reports that test, coverage and style tools write."""

from enum import StrEnum

from pydantic import ValidationError

from ..files import decode
from .junit import read_junit
from .lcov import read_lcov
from .report import ToolReport, UnreadableReport
from .sarif import read_sarif
from .tap import read_tap

MAX_REPORT_MB = 8
MAX_ITEMS = 10_000


class ReportFormat(StrEnum):
    JUNIT = "junit"
    TAP = "tap"
    LCOV = "lcov"
    SARIF = "sarif"
    JSON = "json"


def _read_json(text: str) -> ToolReport:
    try:
        report = ToolReport.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "It is not valid"
        raise UnreadableReport(f"{place:.200}: {first['msg']}.") from None
    if not report.model_fields_set - {"summary"}:
        raise UnreadableReport("It has no `fraction`, `tests`, `findings` or `coverage`.")
    return report


READERS = {
    ReportFormat.JUNIT: read_junit,
    ReportFormat.TAP: read_tap,
    ReportFormat.LCOV: read_lcov,
    ReportFormat.SARIF: read_sarif,
    ReportFormat.JSON: _read_json,
}


def read_report(content: bytes, format: ReportFormat) -> ToolReport:
    """Raises UnreadableReport. The content may be hostile."""
    if len(content) > MAX_REPORT_MB << 20:
        raise UnreadableReport(f"It is larger than {MAX_REPORT_MB} MB.")
    report = READERS[format](decode(content))
    if max(len(report.tests), len(report.findings)) > MAX_ITEMS:
        raise UnreadableReport(f"It has more than {MAX_ITEMS} tests or findings.")
    return report
