"""Changing an exam's settings, and its students' starts."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..database import utc_now
from ..refusal import Refusal
from .models import Exam, ExamStart

MAX_MINUTES = 14 * 24 * 60


def set_exam(
    session: Session,
    assignment: Assignment,
    *,
    address_ranges: Sequence[str],
    time_limit_minutes: int | None,
    editor_only: bool,
    no_paste: bool,
    actor_id: int | None,
) -> None:
    if no_paste and not editor_only:
        raise Refusal(
            "Pasting can be turned off only with editor-only entry: an upload would get round it."
        )
    old = session.get(Exam, assignment.id)
    new = Exam(
        assignment_id=assignment.id,
        address_ranges=list(address_ranges),
        time_limit_minutes=time_limit_minutes,
        editor_only=editor_only,
        no_paste=no_paste,
        made_at=old.made_at if old else utc_now(),
    )
    before, after = _terms(old), _terms(new)
    if before == after:
        return
    change = f"changed the exam settings from {before or 'none'} to {after or 'none'}"
    log(session, assignment, "deadline", change, actor_id)
    if after:
        session.merge(new)
    else:
        session.delete(old)


def start(session: Session, assignment_id: int, user_id: int, now: datetime, address: str) -> None:
    """A second start changes nothing."""
    if session.get(ExamStart, (assignment_id, user_id)) is None:
        session.add(
            ExamStart(
                assignment_id=assignment_id, user_id=user_id, started_at=now, address=address[:64]
            )
        )


def set_added_minutes(
    session: Session, assignment: Assignment, user: User, minutes: int, *, actor_id: int
) -> None:
    started = _start_of(session, assignment, user)
    if minutes != started.added_minutes:
        change = f"set {user.username}'s added minutes from {started.added_minutes} to {minutes}"
        log(session, assignment, "deadline", change, actor_id)
        started.added_minutes = minutes


def undo_start(session: Session, assignment: Assignment, user: User, *, actor_id: int) -> None:
    """Their submissions and their draft stay."""
    session.delete(_start_of(session, assignment, user))
    log(session, assignment, "deadline", f"let {user.username} start the exam afresh", actor_id)


def _start_of(session: Session, assignment: Assignment, user: User) -> ExamStart:
    if started := session.get(ExamStart, (assignment.id, user.id)):
        return started
    raise Refusal(f"{user.name} hasn't started this exam.")


def _terms(exam: Exam | None) -> str:
    if exam is None:
        return ""
    terms = (
        exam.time_limit_minutes and f"{exam.time_limit_minutes} minutes",
        exam.address_ranges and f"only at {' '.join(exam.address_ranges)}",
        exam.editor_only and "editor only",
        exam.no_paste and "no pasting",
    )
    return ", ".join(str(each) for each in terms if each)
