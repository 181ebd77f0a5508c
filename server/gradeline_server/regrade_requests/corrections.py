"""What granting a request does to the submission's marks."""

from gradeline_feedback import Comment, format_points
from gradeline_sdk import Finding
from sqlalchemy.orm import Session

from ..database import utc_now
from ..marking import marks, sheets
from ..marking.marks import Content, Place
from ..marking.models import Kind, Mark
from ..marking.totals import totals_of
from ..marking.work import Work
from ..refusal import Refusal
from .items import Item

NOTE = "Given back after a regrade request."


def can_be_struck(item: Item | None) -> bool:
    part = item and item.part
    return isinstance(part, Finding) or (isinstance(part, Comment) and part.points <= 0)


def correct(
    session: Session, work: Work, item: Item | None, *, strike: bool, points: float, actor_id: int
) -> None:
    """`strike` deletes the comment or waives the finding; `points` are given besides.

    Work that needs no grading by hand, and has had none, gets a sheet with only this on it. That
    is released at once, as it is all that the student asked to hear.
    """
    if not (strike or points):
        return
    id = work.submission.id
    before = totals_of(session, [id])[id]
    if strike:
        _strike(session, work, item, actor_id)
    if points:
        content = Content(Kind.CREDIT, NOTE, points)
        marks.add_mark(session, work, content, Place(), actor_id=actor_id)
    if before.complete and not before.finished:
        sheet = sheets.sheet_for(session, work.submission)
        sheets.finish(session, work, sheet.revision, actor_id=actor_id)
        sheet.released_at = utc_now()
    session.flush()
    score = totals_of(session, [id])[id].added_to(work.result.score or 0)
    if points and (excess := round(score - work.result.max_score, 2)) > 0:
        room = format_points(max(0, points - excess))
        raise Refusal(f"That would pass the maximum. There are {room} points left to give back.")


def _strike(session: Session, work: Work, item: Item | None, actor_id: int) -> None:
    if item and isinstance(item.part, Finding):
        index = work.result.steps[item.step_index].findings.index(item.part)
        marks.waive(session, work, (item.step_index, index), actor_id=actor_id)
    elif item and isinstance(item.part, Comment) and can_be_struck(item):
        mark = session.get_one(Mark, item.part.id)
        marks.set_deleted(session, work, mark.id, mark.revision, True, actor_id=actor_id)
    else:
        raise Refusal("That item is no longer there to be taken off.")
