"""Gives one run of a case its verdict."""

import shlex
import signal

from gradeline_sdk import Completed, TestResult, Verdict, difference, explain_stop

from .cases import Case
from .checker import Checker
from .options import IoOptions

SHOWN_INPUT_BYTES = 600
SHOWN_INPUT_LINES = 15
SHOWN_OUTPUT_BYTES = 2000
CRASHES = {128 + number for number in signal.Signals}


def result(case: Case, status: Verdict, message: str = "", output: str = "") -> TestResult:
    return TestResult(
        name=case.name,
        status=status,
        weight=case.weight,
        hint=case.hint,
        visibility=case.visibility,
        message=message,
        output=output,
    )


def judge(case: Case, done: Completed, options: IoOptions, checker: Checker | None) -> TestResult:
    if not (failure := bad_ending(case, done, options)):
        complaint = checker.complaint(case, done) if checker else _differences(case, done)
        if complaint is None:
            return result(case, Verdict.PASSED)
        failure = Verdict.FAILED, complaint
    return result(case, failure[0], "\n\n".join([failure[1], *_given(case)]), printed(done))


def bad_ending(case: Case, done: Completed, options: IoOptions) -> tuple[Verdict, str] | None:
    """What fails a case, whatever its output."""
    if done.limit or (done.exit_code in CRASHES and done.exit_code != case.exit_status):
        return explain_stop(done, options.test_seconds, options.memory_mb)
    if case.exit_status not in ("any", done.exit_code):
        message = f"The program ended with exit status {done.exit_code}, not {case.exit_status}."
        if not case.exit_status and done.stderr:
            return Verdict.ERROR, f"{message} Read the error at the end of what it printed."
        return Verdict.FAILED, message
    for path in case.output_files:
        if path not in done.files:
            near = [other for other in done.files if other.lower().endswith(path.lower())]
            instead = f" It wrote {near[0]}." if near else ""
            return Verdict.FAILED, f"The program did not write the file {path}.{instead}"
    return None


def printed(done: Completed) -> str:
    """The start of the output, and the start and the end of the errors."""
    output, errors, half = done.stdout, done.stderr, SHOWN_OUTPUT_BYTES // 2
    if len(output) > SHOWN_OUTPUT_BYTES:
        output = output[:SHOWN_OUTPUT_BYTES] + "\n…".encode()
    if len(errors) > SHOWN_OUTPUT_BYTES:
        errors = errors[:half] + "\n…\n".encode() + errors[-half:]
    parts = (part.decode(errors="replace").rstrip("\n") for part in (output, errors) if part)
    return "\n".join(parts)


def _differences(case: Case, done: Completed) -> str | None:
    pairs = [("The output", case.output or b"", done.stdout)]
    pairs += [
        (f"The file {it}", case.expected_files[it], done.files[it]) for it in case.output_files
    ]
    complaints = []
    for what, expected, actual in pairs:
        found = difference(
            expected,
            actual,
            case.compare,
            tolerance=case.tolerance,
            relative_tolerance=case.relative_tolerance,
        )
        if found:
            complaints.append(f"{what} is {'not as expected' if actual else 'empty'}.\n{found}")
    return "\n\n".join(complaints) or None


def _given(case: Case) -> list[str]:
    """Indented, so that no line of it is taken for a line of a diff."""
    given = [f"Arguments: {shlex.join(case.arguments)}"] if case.arguments else []
    inputs = {"Input": case.input} | {f"The file {it}": data for it, data in case.files.items()}
    for label, content in [each for each in inputs.items() if each[1]][:3]:
        lines = content[:SHOWN_INPUT_BYTES].decode(errors="replace").splitlines()
        if len(content) > SHOWN_INPUT_BYTES or lines[SHOWN_INPUT_LINES:]:
            lines = [*lines[:SHOWN_INPUT_LINES], "…"]
        given.append("\n  ".join([f"{label}:", *lines]))
    return given
