"""Asking for a regrade, withdrawing the request, and answering it."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..database import utc_now
from ..deadlines.counting import counted
from ..marking.entries import checked_text
from ..marking.models import Sheet
from ..refusal import Refusal
from ..submissions.models import Submission
from ..times import format_time
from . import letters
from .items import Item
from .models import RegradeRequest, State, Window
from .windows import end_for

MAX_OPEN = 20
"""For one submission."""


def obstacle_to_asking(
    session: Session, submission: Submission, user_id: int, now: datetime
) -> str:
    """Empty if they may ask."""
    assignment = session.get_one(Assignment, submission.assignment_id)
    if assignment.course.archived or not session.get(Window, assignment.id):
        return "This assignment takes no regrade requests. Ask your instructor."
    if (end := end_for(session, assignment.id, user_id)) is None:
        return "You can ask for a regrade once your grade is released."
    if now > end:
        return f"Regrade requests closed on {format_time(end, assignment.course.time_zone)}."
    if is_released(session, submission.id):
        return ""
    standing = counted(session, [assignment], [user_id], now)[assignment.id, user_id]
    if standing.withheld:
        return "You can ask for a regrade once you can see your score."
    if standing.submission_id != submission.id:
        return "This submission doesn't count. Open the one that does, and ask there."
    return ""


def is_released(session: Session, submission_id: int) -> bool:
    sheet = session.get(Sheet, submission_id)
    return bool(sheet and sheet.released_at)


def ask(
    session: Session,
    submission: Submission,
    item: Item,
    text: str,
    *,
    user_id: int,
    now: datetime,
    site_address: str,
) -> RegradeRequest:
    if obstacle := obstacle_to_asking(session, submission, user_id, now):
        raise Refusal(obstacle)
    if not (text := checked_text(text).strip()):
        raise Refusal("Say what you think is wrong, so that staff know what to look at.")
    own = select(func.count()).select_from(RegradeRequest).filter_by(submission_id=submission.id)
    if session.scalar(own.filter_by(item_key=item.key)):
        raise Refusal("That item has a request already. Each item can be asked about once.")
    waiting = session.execute(own.filter_by(state=State.OPEN)).scalar_one()
    if waiting >= MAX_OPEN:
        raise Refusal(f"You have {MAX_OPEN} requests waiting. Wait for an answer, or withdraw one.")
    request = RegradeRequest(
        submission_id=submission.id,
        assignment_id=submission.assignment_id,
        item_key=item.key,
        item_label=item.label,
        text=text,
        asker_id=user_id,
        asked_at=now,
        state=State.OPEN,
    )
    session.add(request)
    session.flush()
    _log(session, request, "asked for a regrade", user_id)
    if not waiting:
        letters.tell_staff(session, submission, site_address)
    return request


def still_open(session: Session, request_id: int) -> RegradeRequest:
    request = session.get(RegradeRequest, request_id)
    if request is None:
        raise Refusal("This request has just been withdrawn.")
    if request.answerer_id:
        who = session.get_one(User, request.answerer_id).name
        raise Refusal(f"{who} has already answered this request.")
    return request


def withdraw(session: Session, request_id: int, *, user_id: int) -> None:
    request = still_open(session, request_id)
    _log(session, request, "withdrew a regrade request", user_id)
    session.delete(request)


def answer(
    session: Session, request_id: int, state: State, text: str, *, actor_id: int, site_address: str
) -> None:
    request = still_open(session, request_id)
    if not (text := checked_text(text).strip()):
        raise Refusal("Write an answer for the student.")
    request.state, request.answer = state, text
    request.answerer_id, request.answered_at = actor_id, utc_now()
    _log(session, request, f"{state} a regrade request", actor_id)
    letters.tell_authors(session, request.submission, site_address)


def _log(session: Session, request: RegradeRequest, deed: str, actor_id: int) -> None:
    change = f"{deed} on submission {request.submission_id}, about “{request.item_label}”"
    log(session, session.get_one(Assignment, request.assignment_id), "grade", change, actor_id)
