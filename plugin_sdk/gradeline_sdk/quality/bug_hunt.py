"""The step `PREFIX.bug-hunt`. All that it takes from the runs is whether each bug was caught."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from pydantic import Field

from ..context import Context
from ..errors import GraderError
from ..results import Attachment, Factor, Outcome, TestResult, Verdict, Visibility, share_passed
from ..standard.shared import NOT_COMPILED, count
from ..steps import Step
from ..suite import SuiteOptions
from .bugs import DECOY, Bug, Bugs, gather
from .hunting import Hunt
from .lab import Lab
from .language import Testable
from .wording import out_of_time, unused_tests


class BugHuntOptions(SuiteOptions):
    bugs: str = "bugs"
    """The assignment's folder that has a folder for each faulty solution, with a `hint.txt`."""
    generated: int = Field(default=0, ge=0, le=500)
    """How many more faulty solutions to make, each by one small change to the model."""
    tests: str = "reference"
    """If the model has no tests, the folder whose tests prove that a generated bug is real."""
    visibility: Visibility = Visibility.HINTS
    """What students see of the results."""


def bug_hunt_step(language: Testable[Any, Any]) -> Step[BugHuntOptions]:
    def gathered(lab: Lab, options: BugHuntOptions) -> Bugs:
        key = f"{language.prefix}:{lab.context.find(language.compile_options)}:{options}"
        return lab.context.cached(
            key, Bugs, lambda: gather(lab, options.bugs, options.generated, options.tests)
        )

    def prepare(context: Context, options: BugHuntOptions) -> None:
        with suppress(GraderError):  # Each result reports it.
            gathered(Lab(language, context, options), options)
        language.prepare_runner(context, options)

    def run(context: Context, options: BugHuntOptions) -> Outcome:
        lab = Lab(language, context, options)
        if not (submission := lab.submission()):
            return NOT_COMPILED.model_copy(update={"visibility": options.visibility})
        known = gathered(lab, options)
        targets = [bug.target for bug in known.bugs]
        judgement = lab.judge(submission, known.subjects, targets, [DECOY])
        found = judgement.hunt
        routines = lab.subject(submission).routines if options.generated else ()
        tests = tuple(_result(bug, found, routines) for bug in known.bugs)
        sentences = (
            f"Your tests caught {len(found.caught)} of {count(len(tests), 'faulty solution')}.",
            *unused_tests(judgement, "a correct solution", named=False),
            *out_of_time(len(found.untried), "faulty solution", options.total_seconds),
        )
        return Outcome(
            fraction=share_passed(tests),
            summary=" ".join(sentences),
            tests=tests,
            attachments=(_account(known, found),),
            visibility=options.visibility,
            pooled=False,
        )

    return Step(
        name=f"{language.prefix}.bug-hunt",
        title="Bugs that your tests catch",
        description="Runs the student's tests that pass on the model solution on faulty "
        "solutions. Its fraction is the share of those that they catch.",
        options=BugHuntOptions,
        run=run,
        factor=Factor.COMPLETENESS,
        needs=(language.build_type,),
        prepare=prepare,
    )


def _result(bug: Bug, found: Hunt, routines: Collection[str]) -> TestResult:
    """A method is named only if the student has one of that name, as the model's may be secret."""
    if bug.target in found.caught:
        return TestResult(name=bug.name, status=Verdict.PASSED)
    place = f" in `{bug.routine}`" if bug.routine in routines else ""
    hint = bug.hint or f"Your tests miss a bug{place}. Try more cases, and check every result."
    message = f"All your tests pass on this faulty solution. {hint}"
    return TestResult(name=bug.name, status=Verdict.FAILED, hint=hint, message=message)


def _account(known: Bugs, found: Hunt) -> Attachment:
    lines = []
    for bug in known.bugs:
        check = found.caught.get(bug.target)
        fate = f"caught by {', '.join(test.name for test in check.tests)}" if check else "missed"
        lines.append(f"{bug.name} ({bug.details}): {fate}\n")
    content = "".join(lines).encode(errors="replace")
    return Attachment(name="bugs.txt", content=content, visibility=Visibility.HIDDEN)
