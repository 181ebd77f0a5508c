"""Starting a regrade, following it, and giving it up."""

from collections.abc import Mapping

from sqlalchemy import delete, exists, func, insert, literal, select, update
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..assignments.services import log
from ..database import utc_now
from ..jobs import queue
from ..jobs.models import Job
from ..refusal import Refusal
from ..submissions.models import Submission
from .models import Outcome, Regrade, RegradeItem, State

REGRADE = "regrade"
"""The kind of job whose subject is an item."""
COMPARE = "regrade-comparison"
"""The kind of job whose subject is a regrade."""


def start(session: Session, assignment_id: int, *, actor_id: int, note: str = "") -> Regrade:
    """Grades every submission with the current version, into results that no student can see.

    If that version is in preview already, this gives that regrade. Call it inside a write.
    """
    assignment = session.get_one(Assignment, assignment_id)
    if earlier := in_preview(session, assignment_id):
        if not is_outdated(session, earlier):
            return earlier
        discard(session, earlier.id, actor_id=actor_id)
    own = Submission.assignment_id == assignment_id
    count = session.scalar(select(func.count()).where(own))
    if not count:
        raise Refusal("Nobody has submitted yet, so there is nothing to regrade.")
    regrade = Regrade(
        assignment_id=assignment_id,
        version=assignment.current_version,
        state=State.PREVIEW,
        note=note,
        starter_id=actor_id,
        started_at=utc_now(),
        submission_count=count,
        tests={},
    )
    session.add(regrade)
    session.flush()
    waiting = literal(Outcome.WAITING, RegradeItem.outcome.type)
    items = select(literal(regrade.id), Submission.id, waiting).where(own)
    columns = RegradeItem.regrade_id, RegradeItem.submission_id, RegradeItem.outcome
    session.execute(insert(RegradeItem).from_select(columns, items))
    _queue_waiting(session, regrade)
    change = f"started a regrade with version {regrade.version.number}, as a preview"
    log(session, assignment, "grade", change, actor_id)
    return regrade


def in_preview(session: Session, assignment_id: int) -> Regrade | None:
    query = select(Regrade).filter_by(assignment_id=assignment_id, state=State.PREVIEW)
    return session.scalar(query)


def is_outdated(session: Session, regrade: Regrade) -> bool:
    """Whether a later version has been published."""
    current = select(Assignment.current_version_id).filter_by(id=regrade.assignment_id)
    return session.scalar(current) != regrade.version_id


def is_live(session: Session, regrade: Regrade) -> bool:
    """Whether it could still be applied."""
    return regrade.state is State.PREVIEW and not is_outdated(session, regrade)


def is_grading(session: Session, regrade: Regrade) -> bool:
    waiting = RegradeItem.regrade_id == regrade.id, RegradeItem.outcome == Outcome.WAITING
    return bool(session.scalar(select(exists().where(*waiting))))


def outcomes_of(session: Session, regrade: Regrade) -> Mapping[Outcome, int]:
    counts = select(RegradeItem.outcome, func.count()).filter_by(regrade_id=regrade.id)
    found = dict(session.execute(counts.group_by(RegradeItem.outcome)).all())
    return {each: found.get(each, 0) for each in Outcome}


def in_state(session: Session, regrade_id: int, wanted: State) -> Regrade:
    """Refuses, and names the colleague, if someone else has just decided."""
    regrade = session.get_one(Regrade, regrade_id)
    if regrade.state is wanted:
        return regrade
    if regrade.decider is None:
        raise Refusal("This regrade has not been applied.")
    raise Refusal(f"{regrade.decider.name} has already {regrade.state} this regrade.")


def live(session: Session, regrade_id: int) -> Regrade:
    regrade = in_state(session, regrade_id, State.PREVIEW)
    if is_outdated(session, regrade):
        raise Refusal("A later version has been published. Start again, to regrade with that.")
    return regrade


def refresh(session: Session, regrade_id: int, *, actor_id: int) -> None:
    """Tries the grader errors again, and works out afresh what would change."""
    regrade = live(session, regrade_id)
    failed = update(RegradeItem).filter_by(regrade_id=regrade.id, outcome=Outcome.FAILED)
    session.execute(failed.values(outcome=Outcome.WAITING, failure=None))
    regrade.compared_at = regrade.comparison_failure = None
    _queue_waiting(session, regrade)
    compare_if_done(session, regrade, actor_id)


def compare_if_done(session: Session, regrade: Regrade, user_id: int) -> None:
    if not is_grading(session, regrade):
        queue.add(session, COMPARE, regrade.id, user_id)


def discard(session: Session, regrade_id: int, *, actor_id: int) -> None:
    regrade = in_state(session, regrade_id, State.PREVIEW)
    items = select(RegradeItem.id).filter_by(regrade_id=regrade.id, outcome=Outcome.WAITING)
    unstarted = delete(Job).where(Job.kind == REGRADE, Job.subject_id.in_(items), queue.WAITING)
    session.execute(unstarted, execution_options={"synchronize_session": False})
    decide(session, regrade, State.DISCARDED, "discarded a regrade's preview", actor_id)


def decide(session: Session, regrade: Regrade, state: State, change: str, actor_id: int) -> None:
    regrade.state, regrade.decider_id, regrade.decided_at = state, actor_id, utc_now()
    log(session, session.get_one(Assignment, regrade.assignment_id), "grade", change, actor_id)


def _queue_waiting(session: Session, regrade: Regrade) -> None:
    waiting = select(RegradeItem.id).filter_by(regrade_id=regrade.id, outcome=Outcome.WAITING)
    newest_first = waiting.order_by(RegradeItem.submission_id.desc())
    queue.add_bulk(session, REGRADE, session.scalars(newest_first).all())
