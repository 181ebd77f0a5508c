"""Handing work in, following it through the queue, and reading its result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from gradeline_sdk import Files, Result
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from .. import blobs
from ..database import Database, fetch
from ..disk import require_room
from ..engines import sqlite_path
from ..jobs import queue
from ..jobs.models import Job
from .models import StoredResult, Submission, Team, TeamMember

GRADE = "grade"
"""The kind of job whose subject is a submission."""
DOUBLE_CLICK = timedelta(seconds=5)

# Built once, as every upload and every status page runs them.
_TEAM = select(TeamMember.team_id).filter_by(
    assignment_id=bindparam("assignment_id"), user_id=bindparam("user_id")
)
FIRST_JOB = (
    select(queue.PLACE)
    .where(Job.kind == GRADE, Job.subject_id == bindparam("id"))
    .order_by(*queue.ORDER)
    .limit(1)
)
_LATEST = (
    select(Submission)
    .where(Submission.team_id == _TEAM.scalar_subquery())
    .order_by(Submission.number.desc())
    .limit(1)
)
_LAST_NUMBER = select(func.max(Submission.number)).filter_by(team_id=bindparam("team_id"))


@dataclass(frozen=True)
class Progress:
    status: str
    """`queued`, `running`, or the status of the current result."""
    place: int | None = None
    """While queued: 1 if it is next."""


def submit(
    database: Database,
    *,
    assignment_id: int,
    user_id: int,
    uploads: Sequence[tuple[str, bytes]],
    files: Files,
    arrived_at: datetime,
    no_credit: bool = False,
    entered_by_id: int | None = None,
    admit: Callable[[Session], None] | None = None,
) -> Submission:
    """Stores and queues a submission, and returns once it is on disk. Raises StorageError.

    `uploads` is what was sent, and `files` what `read_upload` made of it. A repeat of the team's
    latest files within moments is a double click, and gives that same submission. Otherwise
    `admit` runs in the write, and undoes it by raising.
    """
    sent, unpacked = blobs.pack_named(uploads), blobs.pack_files(files)
    if file := sqlite_path(database.engine.url):
        require_room(file, sum(len(data) for _, data in (sent.rows | unpacked.rows).values()))
    with database.write() as session:
        latest = latest_of(session, assignment_id, user_id)
        if (
            latest
            and latest.files_digest == unpacked.digest
            and latest.no_credit == no_credit
            and abs(arrived_at - latest.submitted_at) <= DOUBLE_CLICK
        ):
            return latest
        if admit:
            admit(session)
        blobs.put(session, sent, unpacked)
        submission = add_submission(
            session,
            assignment_id=assignment_id,
            user_id=user_id,
            upload_digest=sent.digest,
            files_digest=unpacked.digest,
            arrived_at=arrived_at,
            no_credit=no_credit,
            entered_by_id=entered_by_id,
        )
        queue.add(session, GRADE, submission.id, user_id)
        return submission


def latest_of(session: Session, assignment_id: int, user_id: int) -> Submission | None:
    """That of the user's team."""
    return session.scalar(_LATEST, {"assignment_id": assignment_id, "user_id": user_id})


def add_submission(
    session: Session,
    *,
    assignment_id: int,
    user_id: int,
    upload_digest: str,
    files_digest: str,
    arrived_at: datetime,
    no_credit: bool = False,
    entered_by_id: int | None = None,
) -> Submission:
    """The next of the user's team, from blobs that are stored. It checks and queues nothing."""
    team_id = team_of(session, assignment_id, user_id) or _new_team(session, assignment_id, user_id)
    so_far = session.scalar(_LAST_NUMBER, {"team_id": team_id})
    submission = Submission(
        assignment_id=assignment_id,
        team_id=team_id,
        submitter_id=user_id,
        number=(so_far or 0) + 1,
        submitted_at=arrived_at,
        upload_digest=upload_digest,
        files_digest=files_digest,
        current_result=None,
        no_credit=no_credit,
        entered_by_id=entered_by_id,
    )
    session.add(submission)
    session.flush()
    return submission


def team_of(session: Session, assignment_id: int, user_id: int) -> int | None:
    """The id of the user's team, which exists from their first submission on."""
    return session.scalar(_TEAM, {"assignment_id": assignment_id, "user_id": user_id})


def progress(session: Session, submission: Submission) -> Progress:
    """Whenever this gives a result's status, `submission.current_result` is that result."""
    if submission.current_result is None:
        if reached := waiting(session, submission):
            return reached
        # Its job ended after the submission was read.
        session.refresh(submission)
    assert submission.current_result is not None
    return Progress(submission.current_result.status)


def waiting(session: Session, submission: Submission) -> Progress | None:
    """None unless its first grading is still to end."""
    if submission.current_result_id is None:
        for (place,) in fetch(session, FIRST_JOB, id=submission.id):
            return at_place(place)
    return None


def at_place(place: int | None) -> Progress:
    return Progress("queued", place) if place else Progress("running")


def load_result(session: Session, stored: StoredResult) -> Result:
    """The whole result, unfiltered."""
    return Result.model_validate_json(blobs.get(session, stored.body_digest))


def regrade_submission(session: Session, submission_id: int) -> None:
    """Queues a new grading behind all fresh work. The current result stands until it ends."""
    queue.add_bulk(session, GRADE, [submission_id])


def _new_team(session: Session, assignment_id: int, user_id: int) -> int:
    team = Team(assignment_id=assignment_id)
    session.add(team)
    session.flush()
    session.add(TeamMember(assignment_id=assignment_id, user_id=user_id, team_id=team.id))
    return team.id
