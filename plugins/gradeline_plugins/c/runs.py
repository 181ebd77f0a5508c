"""Runs executables of tests, and puts what the monitor says in terms of the source."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from gradeline_sdk import (
    WORK,
    Command,
    Context,
    Ending,
    Files,
    Finding,
    Frame,
    Limits,
    Project,
    SuiteOptions,
    SuiteRun,
    TestResult,
    Verdict,
    explain_stop,
    run_suite,
)

from .build import NativeBuild
from .crashes import Report, frames_by_address, sanitizer_finding
from .diagnostics import explain, place_in
from .kits import Kit
from .outline import Declared
from .repair import Cut
from .suites import Suite
from .tools import GXX, SANITIZER_SETTINGS
from .tree import HEADERS, UNITS, has_suffix, stem

EXECUTABLE = ".gradeline-tests"
START, ENDED = "start", "ended"
"""The monitor's id for all before the first test, and its message for a worker that ended."""
THREADS = 1024
"""A test of thread safety may well start a thousand."""
_WAIT = f"echo; read -r -n 1; exec {WORK}/{EXECUTABLE}"

Unbuilt = dict[str, object]
"""The message, and what is missing, for a test that can't run."""


def working_files(project: Project, extra: Files | None = None) -> Files:
    files = {**project.own, **project.provided, **project.data, **(extra or {})}
    return {path: it for path, it in files.items() if not has_suffix(path, UNITS + HEADERS)}


@dataclass(frozen=True, kw_only=True)
class Runner:
    context: Context
    build: NativeBuild
    options: SuiteOptions
    files: Files
    mode: str
    """`measured`, `isolated` or `plain`."""
    describe_cut: Callable[[Cut], Unbuilt]
    describe_absent: Callable[[str], Unbuilt]

    def run(self, suites: Sequence[Suite]) -> SuiteRun:
        tests: dict[str, TestResult] = {}
        data: list[str] = []
        findings: dict[object, Finding] = {}
        for suite in suites:
            run = self._execute(suite)
            for id, test, finding in self._results(suite, run):
                while id in tests:
                    id += "+"
                tests[id] = test
                if finding:
                    findings.setdefault((finding.file, finding.line), finding)
            data += dict(report.split(" ") for report in run.data).values()
        return SuiteRun(tests=tests, data=tuple(data), findings=tuple(findings.values()))

    def _execute(self, suite: Suite) -> SuiteRun:
        if not suite.linked.executable:
            return SuiteRun()
        command = Command(
            argv=("bash", "-c", _WAIT),
            env=SANITIZER_SETTINGS,
            mounts=Kit(self.context, suite.framework).runner(),
            limits=Limits(
                memory_mb=self.options.memory_mb + self.build.settings.overhead_mb,
                processes=THREADS,
            ),
            toolchain=GXX,
        )
        words = [
            self.mode,
            *(f"={group}" for group in suite.shared),
            *["own-main"] * suite.own_main,
        ]
        files = {**self.files, EXECUTABLE: suite.linked.executable}
        return run_suite(self.context, command, [*words], files, self.options, [EXECUTABLE])

    def _results(
        self, suite: Suite, run: SuiteRun
    ) -> Iterator[tuple[str, TestResult, Finding | None]]:
        reports = {id: Report.read(test.output) for id, test in run.tests.items()}
        frames = frames_by_address(self.context, suite, reports.values())
        cut = {test: each for each in suite.cuts for test in each.tests}
        waiting = [test for test in suite.declared if test not in cut]
        for number, test in run.tests.items():
            report = reports[number]
            trace = [it for at in report.addresses for it in frames.get(at, ())]
            ending, finding = self._ending(suite, test, report, trace)
            if number == START:
                ending["message"] = f"No test could start. {ending['message']}"
                for declared in waiting:
                    yield (
                        declared.id,
                        _named(declared, test.status).model_copy(update=ending),
                        finding,
                    )
            elif named := _identify(suite, test):
                yield named[0], named[1].model_copy(update=ending), finding
        for declared, each in cut.items():
            yield declared.id, _named(declared).model_copy(update=self.describe_cut(each)), None
        for declared in () if suite.linked.executable else waiting:
            message = "This test could not be linked with your code. Look for a huge global array."
            yield declared.id, _named(declared).model_copy(update={"message": message}), None

    def _ending(
        self, suite: Suite, test: TestResult, report: Report, trace: list[Frame]
    ) -> tuple[dict[str, object], Finding | None]:
        if test.status == Verdict.PASSED:
            return {"output": report.output}, None
        is_hidden = self.mode == "isolated"
        for file, line, _ in report.notes:
            if not trace and (place := place_in(f"{file}:{line}:")):
                trace = [
                    Frame(file=f"{'tests' if place.is_test else 'code'}/{place.file}", line=line)
                ]
        trace = [
            frame.model_copy(update={"file": file})
            for frame in dict.fromkeys(trace)
            for kind, _, file in [frame.file.partition("/")]
            if file in self.build.sources and not (is_hidden and kind == "tests")
        ]
        ending: dict[str, object] = {"output": report.output, "trace": tuple(trace)}
        message, finding = test.message, None
        if 0 <= report.absent < len(suite.linked.absent):
            return ending | self.describe_absent(suite.linked.absent[report.absent]), None
        if message == ENDED and report.sanitizer and self.build.settings.sanitizers:
            finding = sanitizer_finding(report, trace)
            advice = explain("sanitizer", report.sanitizer)
            message = f"A sanitizer stopped it: {report.sanitizer}\n{advice}"
        elif message == ENDED:
            stop = Ending(exit_code=report.exit_code)
            _, message = explain_stop(stop, self.options.test_seconds, self.options.memory_mb)
            message = f"{message} {explain('crash', message)}"
        notes = (note.strip() for _, _, note in report.notes)
        return ending | {"message": "\n\n".join([message.strip(), *notes]).strip()}, finding


def _named(test: Declared, status: Verdict = Verdict.ERROR) -> TestResult:
    return TestResult(
        **test.model_dump(include={"name", "group", "hint", "weight"}),
        status=Verdict.SKIPPED if test.disabled else status,
    )


def _identify(suite: Suite, test: TestResult) -> tuple[str, TestResult] | None:
    """A test's id is that of its declaration, extended if that makes several tests."""
    group, file, line, name = bytes.fromhex(test.name).decode(errors="replace").split("\0", 3)
    place = place_in(f"{file}:{line}:")
    if group == "GoogleTestVerification" and suite.cuts:
        return None  # It complains of what was cut.
    path, number = (place.file, place.line) if place else (file, 0)
    on_line = [
        it for it in suite.declared if it.file == path and it.first_line <= number <= it.last_line
    ]
    exact = [it for it in on_line if it.name == name.strip() and group in ("", it.group)]
    unseen = Declared(
        file=path,
        first_line=0,
        last_line=0,
        group=group or stem(path),
        name=name,
        hint=name.partition("/")[0],
    )
    declared = next(iter([*exact, *on_line]), unseen)
    result = _named(declared).model_copy(update={"status": test.status})
    if exact or not on_line:
        return declared.id, result
    variant = group.replace(declared.group, "").strip("/")
    shown = f"{name} ({variant})" if variant else name
    return f"{declared.id}/{quote(shown, safe='')}", result.model_copy(update={"name": shown})
