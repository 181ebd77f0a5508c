"""Making a regrade's results the current ones, and taking that back."""

from gradeline_feedback import format_points
from sqlalchemy import Update, bindparam, exists, select, update
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..audit.services import record_all
from ..database import Database, utc_now
from ..refusal import Refusal
from ..submissions.models import StoredResult, Submission
from .comparison import Comparer, Comparison, store_comparison
from .models import Change, Outcome, Regrade, RegradeItem, State
from .services import decide, in_state, live

UNSEEN_LOSS = (
    "Nothing was applied. Grades have changed since the preview was worked out, and someone would "
    "now lose more than it showed. Look at it again."
)


def apply(
    database: Database, regrade_id: int, *, seen: str, never_lower: bool, actor_id: int
) -> None:
    """`seen` is the `edition_of` the preview that the instructor had before them."""
    with database.read() as session:
        comparer = Comparer(session, _ready(session, regrade_id, seen), utc_now())
        comparison = comparer.never_lowering() if never_lower else comparer.plain()
    with database.write() as session:
        regrade = _ready(session, regrade_id, seen)
        is_surprise = _has_unseen_loss(session, regrade, comparison)
        store_comparison(session, regrade, comparison)
        if not is_surprise:
            _switch(session, regrade, comparison)
            regrade.never_lowers = never_lower
            _log(session, regrade, comparison, actor_id)
    if is_surprise:
        raise Refusal(UNSEEN_LOSS)


def edition_of(regrade: Regrade) -> str:
    return regrade.compared_at.isoformat() if regrade.compared_at else ""


def is_latest_applied(session: Session, regrade: Regrade) -> bool:
    later = exists().where(
        Regrade.assignment_id == regrade.assignment_id,
        Regrade.id > regrade.id,
        Regrade.state == State.APPLIED,
    )
    return regrade.state is State.APPLIED and not session.scalar(select(later))


def undo(session: Session, regrade_id: int, *, actor_id: int) -> None:
    """A submission that was graded again since, or had no usable result before, keeps its own."""
    regrade = in_state(session, regrade_id, State.APPLIED)
    if not is_latest_applied(session, regrade):
        raise Refusal("A later regrade has been applied. Undo that one first.")
    back = update(Submission).where(
        RegradeItem.new_result_id == Submission.current_result_id,
        StoredResult.id == RegradeItem.old_result_id,
        StoredResult.status != "grader_error",
    )
    old = {"current_result_id": StoredResult.id, "graded_version_id": StoredResult.version_id}
    _move(session, regrade, back.values(old))
    change = f"undid the regrade with version {regrade.version.number}"
    decide(session, regrade, State.UNDONE, change, actor_id)


def _ready(session: Session, regrade_id: int, seen: str) -> Regrade:
    regrade = live(session, regrade_id)
    if regrade.compared_at is None:
        raise Refusal("The preview isn't ready yet.")
    if seen != edition_of(regrade):
        raise Refusal("Nothing was applied, as the preview has just changed. Look at it again.")
    return regrade


def _has_unseen_loss(session: Session, regrade: Regrade, comparison: Comparison) -> bool:
    rows = select(Change.user_id, Change.gain, Change.lowers_others).filter_by(
        regrade_id=regrade.id
    )
    shown = {user_id: (gain, others) for user_id, gain, others in session.execute(rows)}
    for change in comparison.changes:
        gain, lowers_others = shown.get(change.user_id, (0, False))
        if change.gain < min(gain, 0) or (change.lowers_others and not lowers_others):
            return True
    return False


def _switch(session: Session, regrade: Regrade, comparison: Comparison) -> None:
    ready = update(RegradeItem).filter_by(regrade_id=regrade.id, outcome=Outcome.READY)
    connection = session.connection()
    if comparison.kept_ids:
        keep = ready.filter_by(submission_id=bindparam("kept")).values(outcome=Outcome.KEPT)
        connection.execute(keep, [{"kept": id} for id in comparison.kept_ids])
    current = select(Submission.current_result_id).where(Submission.id == RegradeItem.submission_id)
    connection.execute(
        ready.values(outcome=Outcome.APPLIED, old_result_id=current.scalar_subquery())
    )
    new = {"current_result_id": RegradeItem.new_result_id, "graded_version_id": regrade.version_id}
    _move(session, regrade, update(Submission).values(new))


def _move(session: Session, regrade: Regrade, submissions: Update) -> None:
    session.connection().execute(
        submissions.where(
            RegradeItem.submission_id == Submission.id,
            RegradeItem.regrade_id == regrade.id,
            RegradeItem.outcome == Outcome.APPLIED,
        )
    )


def _log(session: Session, regrade: Regrade, comparison: Comparison, actor_id: int) -> None:
    assignment = session.get_one(Assignment, regrade.assignment_id)
    names = comparison.usernames
    texts = [
        f"{assignment.current_version.title}: a regrade turned the grade of "
        f"{names[each.user_id]} from {_shown(each.before)} into {_shown(each.after)}."
        for each in comparison.changes
        if each.before != each.after
    ]
    record_all(session, "grade", texts, actor_id=actor_id, course_id=assignment.course_id)
    change = f"applied the regrade with version {regrade.version.number}"
    change += ", lowering no score" if regrade.never_lowers else ""
    decide(session, regrade, State.APPLIED, change, actor_id)


def _shown(score: float | None) -> str:
    return "none" if score is None else format_points(score)
