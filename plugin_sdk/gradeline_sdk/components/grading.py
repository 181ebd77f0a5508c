"""Grades one function of a submission."""

from collections.abc import Collection, Sequence

from ..results import Attachment, Outcome, TestResult, Verdict, Visibility, share_passed
from ..standard.language import Build
from ..standard.reference_tests import judged
from ..standard.shared import tally
from .bench import Bench
from .code import Code
from .lending import Functions
from .plan import ComponentPlan, plan_of

VERDICTS = {
    Verdict.FAILED: "Your function gave a wrong result.",
    Verdict.ERROR: "Your function crashed, or does not fit the instructor's code.",
    Verdict.TIMEOUT: "Your function ran out of time. Look for an endless loop or recursion.",
}
"""All that a student learns of a run beside the model's code, which theirs could have read."""


def grade(bench: Bench) -> Outcome:
    plan, project = plan_of(bench), bench.context.project
    unrun = judged(plan.tests, {}, bench.options)
    student = Code.read(bench.context, bench.syntax, project.own)
    if not (own := bench.versions(student)):
        summary = f"Your code has no {bench.name}(). Check its name, and that it is complete."
        return Outcome(fraction=0, ran=False, summary=summary, tests=unrun)
    # Right code must pass, however little its helpers and fields are like the model's.
    build = bench.context.find(bench.language.build_type)
    if build and build.usable and bench.name in bench.graft.tested:
        whole = _outcome(bench, plan, bench.run(project, build, plan.tests))
        if whole.fraction == 1:
            return whole
    variant = bench.graft.grafted(student, own, _lent(bench, student, plan.lent))
    build = bench.compile(variant)
    found = bench.run(variant.project, build, plan.tests) if build.usable else unrun
    outcome = _outcome(bench, plan, tuple(map(_verdict_only, found)))
    if build.broken and not outcome.fraction:
        summary = (
            f"Your {bench.name}() does not compile beside the instructor's code. Mend its errors, "
            "and check that it and all that it uses have the names and types that the assignment "
            "gives."
        )
        outcome = outcome.model_copy(update={"summary": summary, "ran": False})
    return outcome.model_copy(update={"attachments": _details(build, found)})


def _lent(bench: Bench, student: Code, lent: Collection[str]) -> set[str]:
    """A function that only hands its job on needs the student's own code to do it."""
    if bench.options.uses is not None:
        return set(lent)
    functions = Functions(student.definitions)
    return set(lent) - set(functions.delegates(bench.name, {*lent, *functions.by_name}))


def _outcome(bench: Bench, plan: ComponentPlan, tests: tuple[TestResult, ...]) -> Outcome:
    passed = {id for id, it in zip(plan.tests, tests, strict=True) if it.status == Verdict.PASSED}
    fraction, summary = share_passed(tests), f"{tally(tests)[:-1]} with your {bench.name}()."
    if passed and passed <= plan.free:
        fraction = 0
        summary += " As many pass before it is written, so it earns nothing yet."
    return Outcome(fraction=fraction, summary=summary, tests=tests)


def _verdict_only(test: TestResult) -> TestResult:
    known = test.model_dump(include={"name", "status", "weight", "group", "hint"})
    return TestResult(**known, message=VERDICTS.get(test.status, ""))


def _details(build: Build, tests: Sequence[TestResult]) -> tuple[Attachment, ...]:
    lines = [f"{it.message}\n{it.source_line}" for it in build.findings if it.severity == "error"]
    lines += [f"{it.name}\n{it.message}" for it in tests if it.status != Verdict.PASSED]
    content = "\n\n".join(lines).encode(errors="replace")
    details = Attachment(name="failures.txt", content=content, visibility=Visibility.HIDDEN)
    return (details,) if lines else ()
