"""Runs cases on a project's programs, within the step's budget."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby

from gradeline_sdk import (
    Budget,
    Completed,
    Context,
    Limit,
    Program,
    Programs,
    Runs,
    TestResult,
    Verdict,
    set_up,
    share_passed,
)

from .cases import Case
from .checker import Checker
from .judging import judge, result
from .options import IoOptions

MB = 1 << 20
MOST_PROGRAMS_TRIED = 3
MAX_OUTPUT_MB = 64
STOPPED = "This case did not run, because an earlier one failed."


def candidates(programs: Programs, name: str | None) -> list[Program]:
    named = [it for it in programs.found if not name or name.lower() in map(str.lower, it.names)]
    return named[:MOST_PROGRAMS_TRIED]


def run_case(runs: Runs, case: Case, seconds: float) -> Completed:
    """It may print several times what is expected, so that only a runaway program is stopped."""
    output_mb = 8 if case.output is None else min(2 + 4 * len(case.output) / MB, MAX_OUTPUT_MB)
    budget = Budget(cpu_seconds=seconds, output_mb=output_mb)
    return runs.run(case.arguments, case.input, case.files, case.output_files, budget)


def run_cases(
    context: Context, programs: Sequence[Program], cases: Sequence[Case], options: IoOptions
) -> tuple[Program, tuple[TestResult, ...]]:
    """Of several programs, the one that does best on the most visible cases is the one meant."""
    first, *later = (list(group) for _, group in groupby(cases, lambda case: case.visibility))
    tried: list[tuple[_Attempt, tuple[TestResult, ...]]] = []
    for program in programs:
        attempt = _Attempt(context, program, options)
        tried.append((attempt, tests := tuple(attempt.run(first))))
        if all(test.status == Verdict.PASSED for test in tests):
            break
    best, tests = max(tried, key=lambda it: (share_passed(it[1]), _passed(it[1])))
    return best.program, (*tests, *(test for group in later for test in best.run(group)))


def _passed(tests: Sequence[TestResult]) -> int:
    return sum(test.status == Verdict.PASSED for test in tests)


class _Attempt:
    """One program's way through the cases."""

    def __init__(self, context: Context, program: Program, options: IoOptions) -> None:
        self._context, self._options, self.program = context, options, program
        self._ready = set_up(context, program)
        self._checker = Checker(context, options) if options.checker else None
        self._seconds_left = options.total_seconds
        self._stopped = False

    def run(self, cases: Sequence[Case]) -> Iterator[TestResult]:
        """The cases have one visibility, since they may share a sandbox."""
        if isinstance(self._ready, str):
            message = f"Your program could not be built.\n{self._ready[:2000]}"
            yield from (result(case, Verdict.ERROR, message) for case in cases)
            return
        project = self._context.project
        with closing(Runs(self._context, project, self._ready, self._options)) as runs:
            for case in cases:
                test = self._run(runs, case)
                failed = test.status != Verdict.PASSED
                self._stopped |= failed and self._options.stop_at_first_failure
                yield test

    def _run(self, runs: Runs, case: Case) -> TestResult:
        if self._stopped:
            return result(case, Verdict.FAILED, STOPPED).model_copy(update={"hint": ""})
        seconds = min(self._options.test_seconds, self._seconds_left)
        if seconds > 0:
            done = run_case(runs, case, seconds)
            self._seconds_left -= seconds if done.limit is Limit.WALL else done.cpu_seconds
            if done.limit is not Limit.CPU or seconds == self._options.test_seconds:
                return judge(case, done, self._options, self._checker)
        message = (
            f"The cases together used up their {self._options.total_seconds:g} seconds of CPU "
            "time before this one could finish. Mend the cases that timed out first."
        )
        return result(case, Verdict.TIMEOUT, message)
