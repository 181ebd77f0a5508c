"""Runs anyone's tests on anyone's code. The steps that judge tests are made of these calls."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from ..context import Context
from ..errors import GraderError
from ..files import Files, matches
from ..host import Project
from ..suite import SuiteOptions
from ..variants import Variant
from .bench import Bench, OutOfTime, Status, Target
from .hunting import WRITTEN_LEEWAY, Hunt, hunt
from .language import Inspection, Subject, Testable, Work, WrittenTest
from .vetting import Vetting, vet

Item = TypeVar("Item")


@dataclass(frozen=True)
class Judgement:
    """How a suite did against some faulty targets."""

    inspection: Inspection
    vetting: Vetting
    idle: tuple[WrittenTest, ...]
    """The tests that were not used because they assert nothing."""
    hunt: Hunt


@dataclass(frozen=True)
class Lab:
    """For a step that comes after the language's `compile`."""

    language: Testable[Any, Any]
    context: Context
    options: SuiteOptions

    def submission(self) -> Work[Any] | None:
        """None if none of its code compiled."""
        build = self.context.find(self.language.build_type)
        return Work(self.context.project, build) if build and build.usable else None

    def work(self, project: Project, *, trusted: bool = False) -> Work[Any]:
        options = self.context.find(self.language.compile_options)
        return Work(project, self.language.compile(self.context, project, options), trusted)

    def instructors(self, project: Project, title: str) -> Work[Any]:
        """Compiles something of the instructor's, whose errors are the assignment's fault."""
        work = self.work(project, trusted=True)
        if work.build.broken or not work.build.usable:
            errors = [f"{it.file}:{it.line}: {it.message}" for it in work.build.findings]
            raise GraderError("\n".join([f"{title} does not compile.", *errors[:10]]))
        return work

    def model(self) -> Work[Any]:
        if not self.context.model:
            raise GraderError("This step needs a model solution, in solution/.")
        return self.instructors(self.context.model, "The model solution")

    def with_tests(self, work: Work[Any], tests: Files) -> Work[Any]:
        """The same code, with the instructor's tests in place of its author's."""
        code = self.language.inspect(self.context, work).code_files
        variant = Variant(project=work.project).without(set(work.build.sources) - code)
        apart = {f"tests/{it}" if self.is_source(it) else it: data for it, data in tests.items()}
        return self.work(variant.replaced(apart).project, trusted=True)

    def is_source(self, path: str) -> bool:
        return matches(path.rpartition("/")[2], self.language.source_patterns)

    def subject(self, work: Work[Any], *, mutated: bool = False) -> Subject:
        return self.language.subject(self.context, work, mutated)

    def bench(
        self, suite: Work[Any], tests: Sequence[WrittenTest], subjects: Sequence[Subject]
    ) -> Bench:
        rig = self.language.rig(self.context, suite, tests, subjects, self.options)
        return Bench(self.context, rig, self.options)

    def cross(
        self, suite: Work[Any], subjects: Sequence[Subject]
    ) -> tuple[Inspection, list[dict[str, Status]]]:
        """Runs the suite on the first subject, and the tests that pass there on all the others.

        Gives each subject's statuses by test id. What there was no time left for is left out.
        """
        inspection = self.language.inspect(self.context, suite)
        results: list[dict[str, Status]] = [{} for _ in subjects]
        if not inspection.tests:
            return inspection, results
        with self.bench(suite, inspection.tests, subjects) as bench, suppress(OutOfTime):
            vetting = vet(bench, inspection.tests)
            results[0] = vetting.statuses
            for index in range(1, len(subjects)):
                for check in vetting.checks:
                    status, _ = check.run(bench, Target(index), WRITTEN_LEEWAY)
                    results[index] |= {test.id: status for test in check.tests}
        return inspection, results

    def judge(
        self,
        suite: Work[Any],
        subjects: Sequence[Subject],
        targets: Sequence[Target],
        decoys: Sequence[Target] = (),
    ) -> Judgement:
        """Which targets the tests that pass on the first subject catch. Decoys have no fault."""
        inspection = self.language.inspect(self.context, suite)
        if not inspection.tests:
            return Judgement(inspection, Vetting(), (), Hunt(unreached=set(targets)))
        asserting = inspection.asserting()
        idle = tuple(it for it in inspection.tests if not (suite.trusted or it.id in asserting))
        # A mutant that doesn't exist: to a test, its run looks like any other mutant's.
        controls = [*decoys, Target(0, len(subjects[0].mutants))]
        with self.bench(suite, inspection.tests, subjects) as bench:
            vetting = vet(bench, inspection.tests)
            checks = [it for it in vetting.checks if not set(it.tests).issubset(idle)]
            return Judgement(inspection, vetting, idle, hunt(bench, checks, targets, controls))

    def mutation(
        self, suite: Work[Any], subject: Subject, chosen: Sequence[int] | None = None
    ) -> Judgement:
        """Which of a subject's mutants, all or those with the chosen indexes, the suite catches."""
        indexes = range(len(subject.mutants)) if chosen is None else chosen
        return self.judge(suite, [subject], [Target(0, index) for index in indexes])


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly spaced."""
    count = min(most, len(items))
    return [items[at * len(items) // count] for at in range(count)]
