"""Makes a step's outcome of a report, which the student's code may have written."""

from gradeline_sdk import (
    Attachment,
    Context,
    FileCoverage,
    Finding,
    Outcome,
    TestResult,
    ToolFailure,
    ToolReport,
    Visibility,
    coverage_outcome,
    explain_stop,
    matches,
    priced,
    reported_file,
    share_left,
    share_passed,
    tally,
)

from .options import ScriptOptions
from .running import Ran

MAX_TEXT_CHARACTERS = 4000
MAX_ATTACHMENTS = 10
MAX_ATTACHMENT_BYTES = 2_000_000
NO_RESULT = "This step ended without a result. Check that your code loads, and runs to its end."


def outcome_of(context: Context, ran: Ran, options: ScriptOptions) -> Outcome:
    is_visible = options.visibility == Visibility.VISIBLE
    if ran.report is not None:
        outcome = _scored(context, ran.report, options)
        if ran.report.summary and is_visible:
            outcome = outcome.model_copy(update={"summary": ran.report.summary[:500]})
    elif ran.done.limit:
        outcome = Outcome(fraction=0, summary=NO_RESULT)
    else:
        message = f"{NO_RESULT}\n{ran.output}".strip() if is_visible else NO_RESULT
        raise ToolFailure(message, f"{ran.problem}\n{ran.output}")
    summary = outcome.summary
    if ran.done.limit and is_visible and options.format != "exit":
        summary += " " + explain_stop(ran.done, options.total_seconds, options.memory_mb)[1]
    attachments = [
        Attachment(name=path.rpartition("/")[2], content=content)
        for path, content in ran.done.files.items()
        if matches(path, options.attachments) and len(content) <= MAX_ATTACHMENT_BYTES
    ][:MAX_ATTACHMENTS]
    if outcome.fraction < 1 and options.format != "exit" and ran.output:
        attachments.append(Attachment(name="output.txt", content=ran.output.encode()))
    extras = {"attachments": tuple(attachments), "visibility": options.visibility}
    return outcome.model_copy(update={**extras, "summary": summary})


def _scored(context: Context, report: ToolReport, options: ScriptOptions) -> Outcome:
    """The fraction comes from the first kind of thing that the report has."""
    tests = tuple(map(_trimmed, report.tests))
    findings = _own_findings(context, report, options)
    covered = coverage_outcome(_own_coverage(context, report), options)
    if report.fraction is not None:
        fraction, summary = report.fraction, tally(tests) if tests else ""
    elif "tests" in report.model_fields_set:
        fraction, summary = share_passed(tests), tally(tests) if tests else "No test was found."
    elif "coverage" in report.model_fields_set:
        fraction, summary = covered.fraction, covered.summary
    else:
        findings = tuple(
            it if "deduction" in it.model_fields_set else priced(it, options) for it in findings
        )
        number = len(findings)
        fraction = share_left(findings)
        summary = f"{number or 'No'} finding{'' if number == 1 else 's'}."
    return Outcome(
        fraction=fraction,
        summary=summary,
        tests=tests,
        findings=findings,
        coverage=covered.coverage,
    )


def _trimmed(test: TestResult) -> TestResult:
    """No report decides who sees it."""
    texts = {key: getattr(test, key)[:MAX_TEXT_CHARACTERS] for key in ("message", "output")}
    return test.model_copy(update={**texts, "visibility": None, "missing": ()})


def _own_findings(
    context: Context, report: ToolReport, options: ScriptOptions
) -> tuple[Finding, ...]:
    """Those in the student's files that count, and those in no file."""
    return tuple(
        finding.model_copy(update={"file": file or "", "visibility": None})
        for finding in report.findings
        if not (file := finding.file)
        or ((file := reported_file(file, context.files) or "") and options.counts(file))
    )


def _own_coverage(context: Context, report: ToolReport) -> list[FileCoverage]:
    return [
        measured.model_copy(update={"file": file})
        for measured in report.coverage
        if (file := reported_file(measured.file, context.files))
    ]
