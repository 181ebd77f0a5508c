"""Reads JUnit XML."""

import re
from xml.etree import ElementTree

from ..results import TestResult, Verdict
from .report import ToolReport, UnreadableReport

VERDICTS = {"error": Verdict.ERROR, "failure": Verdict.FAILED, "skipped": Verdict.SKIPPED}
NOT_RUN = ("notrun", "disabled", "skipped")
# Tools copy terminal colours into messages, though XML forbids them.
FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*1b|0*27);", re.IGNORECASE)


def read_junit(text: str) -> ToolReport:
    if "<!ENTITY" in text:
        raise UnreadableReport("It declares XML entities.")
    try:
        root = ElementTree.fromstring(FORBIDDEN.sub("", text).lstrip())
    except ElementTree.ParseError as error:
        raise UnreadableReport(f"It is not XML: {error}.") from None
    suites = [it for it in root.iter() if it.tag.rpartition("}")[2] in ("testsuite", "testsuites")]
    if not suites:
        raise UnreadableReport("It has no <testsuite>.")
    tests = (_test(case, suite) for suite in suites for case in suite.findall("{*}testcase"))
    return ToolReport(tests=tuple(tests))


def _test(case: ElementTree.Element, suite: ElementTree.Element) -> TestResult:
    status = Verdict.SKIPPED if case.get("status") in NOT_RUN else Verdict.PASSED
    message = ""
    for tag, verdict in VERDICTS.items():
        if (cause := case.find("{*}" + tag)) is not None:
            headline, detail = cause.get("message", "").strip(), (cause.text or "").strip()
            status, message = verdict, detail if headline in detail else f"{headline}\n{detail}"
            break
    return TestResult(
        name=case.get("name", ""),
        group=case.get("classname") or suite.get("name", ""),
        status=status,
        message=message.strip(),
        output="".join(case.findtext("{*}system-" + it, "") for it in ("out", "err")).strip(),
    )
