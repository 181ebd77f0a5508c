"""A submission with its loaded result: what the rules of marking act on."""

from dataclasses import dataclass
from functools import cached_property

from gradeline_sdk import Result
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..submissions.models import Submission
from ..submissions.services import load_result


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    submission: Submission
    result: Result

    @cached_property
    def line_counts(self) -> dict[str, int]:
        return {it.path: it.text.removesuffix("\n").count("\n") + 1 for it in self.result.sources}

    @property
    def paths(self) -> list[str]:
        return [*self.line_counts, *self.result.other_files]


def work_of(
    session: Session, submission: Submission, assignment: Assignment | None = None
) -> Work | None:
    """None until it is graded. Load it before a write, as parsing a result takes time."""
    if submission.current_result is None:
        return None
    assignment = assignment or session.get_one(Assignment, submission.assignment_id)
    return Work(assignment, submission, load_result(session, submission.current_result))
