"""Runs a step's command on a project, and reads its report."""

from dataclasses import dataclass

from gradeline_sdk import (
    Budget,
    Completed,
    Context,
    GraderError,
    Project,
    TestResult,
    ToolReport,
    UnreadableReport,
    Verdict,
    as_utf8,
    explain_stop,
    matches,
    read_report,
)

from .options import ScriptOptions

SHOWN_OUTPUT_BYTES = 4000
COULD_NOT_START = (126, 127)
"""What bash exits with for a command that it can't run or find."""


@dataclass(frozen=True)
class Ran:
    done: Completed
    report: ToolReport | None
    problem: str = ""
    """Why there is no report."""

    @property
    def output(self) -> str:
        return last_output(self.done)


def last_output(done: Completed) -> str:
    parts = (part[-SHOWN_OUTPUT_BYTES:] for part in (done.stdout, done.stderr))
    return "\n".join(part.decode(errors="replace").strip() for part in parts).strip()


def laid_out(project: Project) -> dict[str, bytes]:
    return {**project.own, **project.provided, **project.data}


def run_on(context: Context, project: Project, options: ScriptOptions) -> Ran:
    written = [*filter(None, [options.report]), *options.attachments]
    # An upload must not bring its own report.
    own = {path: it for path, it in project.own.items() if not matches(path, written)}
    files = laid_out(project.model_copy(update={"own": own})) | _folders(context, options)
    # With ./ in front, no name can be taken for an option.
    counted = [f"./{path}" for path in own if options.counts(path)]
    done = context.run(
        options.bash(options.command, *counted, memory_mb=options.memory_mb),
        files,
        budget=Budget(cpu_seconds=options.total_seconds),
        executable=["*"],
        collect=written,
    )
    try:
        return Ran(done, _read(done, options))
    except UnreadableReport as error:
        return Ran(done, None, str(error))


def _folders(context: Context, options: ScriptOptions) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for folder in options.folders:
        if not (found := context.assignment_files(folder)):
            raise GraderError(f"The assignment has no files in {folder}/, which `folders` names.")
        files |= found
    # bash takes a Windows line end for a part of the command.
    return {path: as_utf8(it) if matches(path, ["*.sh"]) else it for path, it in files.items()}


def _read(done: Completed, options: ScriptOptions) -> ToolReport:
    if options.format == "exit":
        return _by_exit_status(done, options)
    contents = {"The output": done.stdout}
    if options.report:
        contents = {path: it for path, it in done.files.items() if matches(path, [options.report])}
    if not contents:
        raise UnreadableReport(f"The command did not write {options.report}.")
    reports = []
    for name, content in contents.items():
        try:
            reports.append(read_report(content, options.format))
        except UnreadableReport as error:
            raise UnreadableReport(f"{name} can't be read as {options.format}. {error}") from None
    parts = ("tests", "findings", "coverage")
    return reports[0].model_copy(
        update={
            part: tuple(item for report in reports for item in getattr(report, part))
            for part in parts
            if any(part in report.model_fields_set for report in reports)
        }
    )


def _by_exit_status(done: Completed, options: ScriptOptions) -> ToolReport:
    if done.exit_code in COULD_NOT_START:
        raise UnreadableReport(f"A command could not be started (exit status {done.exit_code}).")
    status, message = Verdict.PASSED, ""
    if done.limit:
        status, message = explain_stop(done, options.total_seconds, options.memory_mb)
    elif done.exit_code:
        status, message = Verdict.FAILED, f"It ended with exit status {done.exit_code}."
    output = last_output(done) if message else ""
    test = TestResult(name="The check", status=status, message=message, output=output)
    return ToolReport(tests=(test,))
