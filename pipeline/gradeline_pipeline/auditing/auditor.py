"""The pieces of an audit that run code. Each takes a moment, and depends on no other's process."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TypeVar

from gradeline_sdk import (
    Examiner,
    Files,
    Frozen,
    Lab,
    Result,
    Subject,
    Verdict,
    decode,
    digest,
    under,
)
from gradeline_sdk.examining import crossing

from ..assignments.assignment import Assignment, ChainStep
from ..assignments.folder import SETTINGS, proper_path
from ..assignments.reader import read_assignment
from ..assignments.rewriting import rewrite
from ..rehearsals.rehearser import Rehearser
from ..rehearsals.steps import (
    examiner_of,
    has_instructors_tests,
    is_reference,
    part_with,
    settings_of,
    suite_options,
)
from ..rehearsals.verdicts import label
from ..settings import parse_toml
from .planning import Entry

SUITE_SECONDS = 60
"""For one student's tests, on all the code that they meet at a time."""
Value = TypeVar("Value")


class Candidate(Frozen):
    """A student's test, as it would stand among the reference tests."""

    name: str
    source: str
    path: str
    """In the assignment's folder. Empty if the test would not work there."""
    hint: str


def audited_step(assignment: Assignment) -> ChainStep | None:
    """The step that students' tests could join: a hidden one, if there is one."""
    steps = [it for it in assignment.steps if examiner_of(it)]
    return max(steps, key=lambda it: it.visibility != "visible", default=None)


def obstacle(assignment: Assignment) -> str | None:
    """Why students' tests can't be run on each other's code."""
    if not audited_step(assignment):
        return "No step runs reference tests in a language whose tests can meet other code."
    if assignment.solution is None:
        return "Without a model solution, nothing tells which of the students' tests are valid."
    return None


def with_test(assignment: Assignment, candidate: Candidate, hint: str) -> Files:
    """The assignment's files with one more reference test, which shows only this hint."""
    step = audited_step(assignment)
    assert step
    keys = parse_toml(assignment.files[SETTINGS], SETTINGS)
    steps = list(enumerate(keys.pop("steps")))
    table = next(table for at, table in steps if assignment.steps[at] is step)
    pattern = f"{PurePosixPath(candidate.path).stem}*"
    table["hints"] = {**table.get("hints", {}), pattern: hint}
    if "weight" in candidate.source.lower():  # Its author has no say in that.
        table["weights"] = {**table.get("weights", {}), pattern: 1}
    settings = rewrite(decode(assignment.files[SETTINGS]), keys, steps)
    changes = {SETTINGS: settings, candidate.path: candidate.source}
    return {**assignment.files, **{path: text.encode() for path, text in changes.items()}}


@dataclass(frozen=True)
class Auditor:
    rehearser: Rehearser
    assignment: Assignment

    def survey(self, files: Files, result: Result | None) -> tuple[Entry, Subject | None]:
        """`result` is the submission's under this version, if it has one."""
        graded = self.assignment
        if result is None:
            wanted = (it for it in graded.steps if is_reference(it) or not it.description.factor)
            graded = part_with(graded, wanted)
            result = self.rehearser.grade(graded, files)
        steps = [
            (step, its)
            for step, its in zip(graded.steps, result.steps, strict=False)
            if has_instructors_tests(step, its)
        ]
        reference = {
            f"{step.title}: " * (len(steps) > 1) + label(test): test.status == Verdict.PASSED
            for step, its in steps
            for test in its.tests
            if its.ran and test.status != Verdict.SKIPPED
        }
        passes = {its.fraction for step, its in steps if is_reference(step)} == {1}
        if obstacle(self.assignment):
            return Entry(reference=reference), None
        offer = self._in_lab(files, lambda it, lab: crossing.offering(it, lab, with_subject=passes))
        entry = Entry(
            tests=offer.tests, code=offer.code, passes=bool(offer.subject), reference=reference
        )
        return entry, offer.subject

    def cross(
        self, files: Files, ids: Collection[str], subjects: Sequence[Subject]
    ) -> crossing.Crossing:
        return self._in_lab(files, lambda _, lab: crossing.cross(lab, ids, subjects))

    def candidate(
        self, files: Files, id: str, caught: Files, masked: Callable[[str], str]
    ) -> Candidate:
        """Proves that, with its author's name `masked`, it passes the model and fails `caught`."""
        step = audited_step(self.assignment)
        assert step
        folder = proper_path(settings_of(step)["tests"]).strip("/")
        reference = under(self.assignment.files, folder)
        word = digest({**files, f"/{id}": b""})[:8].upper()
        shown = self._in_lab(files, lambda it, lab: crossing.portrait(it, lab, id, word, reference))
        about = " and ".join(shown.routines[:3])
        candidate = Candidate(
            name=masked(shown.name),
            source=masked(shown.source),
            path=shown.path and f"{folder}/{shown.path}",
            hint=f"Check a less usual case of {about}." if about else "Check a less usual case.",
        )
        if candidate.path and self._tells_apart(candidate, caught):
            return candidate
        return candidate.model_copy(update={"path": ""})

    def _tells_apart(self, candidate: Candidate, caught: Files) -> bool:
        files = with_test(self.assignment, candidate, candidate.hint)
        uploaded = [it for it in self.assignment.plugins if not it.trusted]
        amended = read_assignment(files, uploaded, may_check=False)
        step = audited_step(amended)
        assert step
        part = part_with(amended, [step])
        model, other = (self.rehearser.grade(part, it) for it in (amended.solution or {}, caught))
        if not (model.steps and other.steps):
            return False
        return model.steps[-1].fraction == 1 > other.steps[-1].fraction

    def _in_lab(self, files: Files, work: Callable[[Examiner, Lab], Value]) -> Value:
        """Raises GraderError."""
        step = audited_step(self.assignment)
        examiner = examiner_of(step) if step else None
        assert step and examiner
        options = suite_options(step, SUITE_SECONDS)
        return self.rehearser.in_place_of(
            step,
            self.assignment,
            files,
            lambda context: work(examiner, Lab(examiner.language, context, options)),
        )
