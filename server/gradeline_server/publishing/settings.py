"""All of an assignment that is not in its folder, as one document."""

from pydantic import Field
from sqlalchemy.orm import Session

from ..api.fields import Line, Moment
from ..api.routes import Given
from ..assignments.models import Assignment
from ..deadlines.policy import Policy
from ..deadlines.schedule import Terms
from ..deadlines.services import set_terms
from ..exams.addresses import read_ranges
from ..exams.models import Exam
from ..exams.services import MAX_MINUTES, set_exam
from ..teams.models import Forming, TeamRule
from ..teams.settings import MAX_SIZE, set_rule


class ExamSettings(Given):
    time_limit_minutes: int | None = Field(default=None, ge=1, le=MAX_MINUTES)
    address_ranges: list[Line] = Field(default=[], description="With none, all are allowed.")
    editor_only: bool = False
    no_paste: bool = False


class TeamSettings(Given):
    formed_by: Forming
    max_size: int = Field(ge=2, le=MAX_SIZE)


class Settings(Given):
    """A field that is left out stays as it is, and null clears one. Each is replaced whole."""

    opens_at: Moment | None = None
    due_at: Moment | None = None
    closes_at: Moment | None = None
    policy: Policy | None = None
    exam: ExamSettings | None = None
    teams: TeamSettings | None = None


def settings_of(session: Session, assignment: Assignment) -> Settings:
    exam, rule = session.get(Exam, assignment.id), session.get(TeamRule, assignment.id)
    return Settings(
        opens_at=assignment.opens_at,
        due_at=assignment.due_at,
        closes_at=assignment.closes_at,
        policy=assignment.policy,
        exam=ExamSettings.model_validate(exam, from_attributes=True) if exam else None,
        teams=TeamSettings.model_validate(rule, from_attributes=True) if rule else None,
    )


def apply(session: Session, assignment_id: int, given: Settings, *, actor_id: int) -> None:
    """Raises Refusal. What is so already is not logged again."""
    assignment = session.get_one(Assignment, assignment_id)
    changes = {name: getattr(given, name) for name in given.model_fields_set}
    new = settings_of(session, assignment).model_copy(update=changes)
    if changes.keys() - {"exam", "teams"}:
        times = Terms(new.opens_at, new.due_at, new.closes_at)
        set_terms(session, assignment_id, times, new.policy or Policy(), actor_id=actor_id)
    exam = new.exam or ExamSettings()
    set_exam(
        session,
        assignment,
        address_ranges=read_ranges("\n".join(exam.address_ranges)),
        time_limit_minutes=exam.time_limit_minutes,
        editor_only=exam.editor_only,
        no_paste=exam.no_paste,
        actor_id=actor_id,
    )
    formed_by, size = (new.teams.formed_by, new.teams.max_size) if new.teams else (None, 1)
    set_rule(session, assignment, formed_by, size, actor_id=actor_id)
