"""What each step learnt of its assignment, so that a regrade can keep the steps that are unchanged.

A step learns only by asking its host. If another version answers all of a step's questions in the
same way, the step would do the same again.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from functools import cache
from importlib.metadata import version
from typing import Literal, NamedTuple

from gradeline_sdk import Outcome, Project, Result, digest

from .assignments.assignment import Assignment
from .memory import Memory
from .policy import Policy


class Question(NamedTuple):
    about: Literal["step", "files", "model", "publishers", "cached", "luck"]
    """A step that met with bad `luck`, such as a timeout, is always run again."""
    step_index: int = 0
    name: str = ""


LUCK = Question("luck")


class Done(NamedTuple):
    outcome: Outcome
    questions: Collection[Question]


class Notes:
    """About one project under one version. Losing them only costs time."""

    def __init__(
        self, memory: Memory, policy: Policy, assignment: Assignment, project: Project
    ) -> None:
        self._memory, self._assignment = memory, assignment
        parts = digest(project.own), digest(project.provided), self._files("data")
        self._common = (_release(), policy.model_dump_json(), *parts)

    def keep(self, result: Result, steps: Sequence[Done]) -> None:
        notes = [
            (it.outcome.fraction, self._answers(it.questions), [*it.questions]) for it in steps
        ]
        self._memory.write(*self._key(result), value=json.dumps(notes))

    def unchanged(self, earlier: Result) -> dict[int, Done]:
        """By index, those of its steps that this version would grade in the same way."""
        found = {}
        notes = json.loads(self._memory.read(*self._key(earlier)) or "[]")
        for index, (fraction, answers, asked) in enumerate(notes):
            questions = [Question(*each) for each in asked]
            if answers and answers == self._answers(questions):
                fields = {key: getattr(earlier.steps[index], key) for key in Outcome.model_fields}
                found[index] = Done(Outcome(**fields | {"fraction": fraction}), questions)
        return found

    def _key(self, result: Result) -> tuple[str, ...]:
        return ("notes", *self._common, _hashed(result.model_dump_json()))

    def _answers(self, questions: Collection[Question]) -> str | None:
        answers = [self._answer(each) for each in sorted(questions)]
        return None if None in answers or not answers else _hashed(ascii(answers))

    def _answer(self, question: Question) -> object:
        """None if it isn't known."""
        assignment, (about, index, name) = self._assignment, question
        if about == "files":
            return self._files(name)
        if about == "model":
            solution = assignment.solution
            return solution is not None and digest(assignment.expected.own(solution))
        if about == "luck" or index >= len(assignment.steps):
            return None
        step, before = assignment.steps[index], list(enumerate(assignment.steps[:index]))
        if about == "publishers":
            return [at for at, each in before if name in each.description.publishes]
        if about == "cached":
            value = self._memory.recall(assignment.scope_of(step), name)
            return value and _hashed(value)
        return step.plugin.digest, step.use, step.options, [at for at, it in before if it.required]

    def _files(self, folder: str) -> str:
        """Remembered, as a folder may hold large libraries."""
        key = ("folder", self._assignment.digest, folder)
        if (known := self._memory.recall(*key)) is None:
            self._memory.remember(*key, value=(known := digest(self._assignment.folder(folder))))
        return known


@cache
def _release() -> str:
    return version("gradeline")


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
