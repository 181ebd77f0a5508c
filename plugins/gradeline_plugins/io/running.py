"""Runs cases on a project's programs, within the step's budget."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import groupby
from typing import NamedTuple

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
LEAST_OUTPUT_MB = 2
MAX_OUTPUT_MB = 64
CASES_AT_A_TIME = 5
TOGETHER_SECONDS = 0.1
"""Cases that take longer gain nothing from running together."""
MANY_CASES = 10
CHEAP_STARTUP_SECONDS = 0.1
"""A second sandbox pays for so many cases, of a program that starts so quickly."""
SAFE_SHARE = 0.25
"""Of a case's time limit. No neighbour can change the verdict of a run that needs no more."""
STOPPED = "This case did not run, because an earlier one failed."


def candidates(programs: Programs, name: str | None) -> list[Program]:
    named = [it for it in programs.found if not name or name.lower() in map(str.lower, it.names)]
    return named[:MOST_PROGRAMS_TRIED]


def run_case(runs: Runs, case: Case, seconds: float) -> Completed:
    """It may print several times what is expected, so that only a runaway program is stopped."""
    output_mb = 8 if case.output is None else LEAST_OUTPUT_MB + 4 * len(case.output) / MB
    budget = Budget(cpu_seconds=seconds, output_mb=min(output_mb, MAX_OUTPUT_MB))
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


def _taken(take: Callable[[], range]) -> Iterator[range]:
    """From one end of a queue, until it is empty."""
    with suppress(IndexError):
        while True:
            yield take()


class _Early(NamedTuple):
    """Of a case that ran before its turn, and came near no limit."""

    test: TestResult
    cpu_seconds: float


class _Attempt:
    """One program's way through the cases."""

    def __init__(self, context: Context, program: Program, options: IoOptions) -> None:
        self._context, self._options, self.program = context, options, program
        self._ready = set_up(context, program)
        self._checker = Checker(context, options) if options.checker else None
        self._seconds_left = options.total_seconds
        self._safe_seconds = SAFE_SHARE * options.test_seconds
        self._stopped = False

    def run(self, cases: Sequence[Case]) -> list[TestResult]:
        """The cases have one visibility, since they may share a sandbox."""
        if isinstance(ready := self._ready, str):
            message = f"Your program could not be built.\n{ready[:2000]}"
            return [result(case, Verdict.ERROR, message) for case in cases]
        places = range(len(cases))
        waiting = deque(places[at : at + CASES_AT_A_TIME] for at in places[::CASES_AT_A_TIME])
        tests: list[TestResult] = []
        with self._runs(ready) as runs, ThreadPoolExecutor(1) as pool:
            ahead = self._pays(cases) and pool.submit(self._run_ahead, ready, cases, waiting)
            try:
                for some in _taken(waiting.popleft):
                    early = self._run_together(runs, cases, some)
                    tests += [self._run(runs, cases[at], early.get(at)) for at in some]
            finally:
                waiting.clear()
            early = ahead.result() if ahead else {}
            return tests + [
                self._run(runs, cases[at], early.get(at)) for at in places[len(tests) :]
            ]

    def _runs(self, program: Program) -> closing[Runs]:
        return closing(Runs(self._context, self._context.project, program, self._options))

    def _pays(self, cases: Sequence[Case]) -> bool:
        """Whether to use a second sandbox."""
        is_cheap = self.program.startup_seconds <= CHEAP_STARTUP_SECONDS
        return is_cheap and len(cases) >= MANY_CASES and not self._options.stop_at_first_failure

    def _run_ahead(
        self, program: Program, cases: Sequence[Case], waiting: deque[range]
    ) -> dict[int, _Early]:
        """From the last cases backwards, until one comes near a limit."""
        early: dict[int, _Early] = {}
        spent_seconds = 0.0
        with self._runs(program) as runs:
            for some in _taken(waiting.pop):
                early |= self._run_together(runs, cases, some)
                for at in some:
                    if at not in early:
                        done = run_case(runs, cases[at], self._safe_seconds)
                        if done.limit:
                            return early
                        early[at] = self._judged(cases[at], done)
                    spent_seconds += early[at].cpu_seconds
                    if spent_seconds > self._seconds_left:
                        return early
        return early

    def _run_together(self, runs: Runs, cases: Sequence[Case], some: range) -> dict[int, _Early]:
        chosen = [cases[at] for at in some]
        has_files = any(case.files or case.output_files for case in chosen)
        if has_files or self._options.stop_at_first_failure or self._seconds_left <= 0:
            return {}
        seconds = min(self._safe_seconds, TOGETHER_SECONDS)
        budget = Budget(cpu_seconds=seconds, wall_seconds=1, output_mb=LEAST_OUTPUT_MB)
        done = runs.run_together([(case.arguments, case.input) for case in chosen], budget)
        return {at: self._judged(cases[at], it) for at, it in zip(some, done, strict=False)}

    def _judged(self, case: Case, done: Completed) -> _Early:
        return _Early(judge(case, done, self._options, self._checker), done.cpu_seconds)

    def _run(self, runs: Runs, case: Case, early: _Early | None) -> TestResult:
        """A case's turn."""
        if self._stopped:
            return result(case, Verdict.FAILED, STOPPED).model_copy(update={"hint": ""})
        if early and early.cpu_seconds < self._seconds_left:
            self._seconds_left -= early.cpu_seconds
            return early.test
        test = self._within_budget(runs, case)
        self._stopped = test.status != Verdict.PASSED and self._options.stop_at_first_failure
        return test

    def _within_budget(self, runs: Runs, case: Case) -> TestResult:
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
