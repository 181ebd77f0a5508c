"""Submits what students had typed when their exam ended, even if their browser is gone."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from gradeline_pipeline import RejectedUpload, read_upload
from gradeline_sdk import Files
from sqlalchemy import select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.folders import stored_folder
from ..assignments.models import Assignment
from ..courses.models import Course, Member, Role
from ..courses.services import IS_CURRENT
from ..database import Database, utc_now
from ..deadlines.hooks import Entry
from ..deadlines.policy import Counting
from ..deadlines.prospects import admit
from ..deadlines.schedules import Calendar
from ..refusal import Refusal
from ..submissions.lists import history
from ..submissions.models import Submission
from ..submissions.services import submit
from ..workbench.drafts import Content
from ..workbench.models import CodeDraft
from .models import CollectedDraft, Exam
from .rules import GRACE
from .sittings import sittings_of

log = logging.getLogger(__name__)

POLL_SECONDS = 10
COULD_LOWER = "It would have replaced the submission that counts, and might score less."


class _Settled(Exception):
    """There is nothing to submit."""


def start_collector(database: Database) -> None:
    def run() -> None:
        while True:
            time.sleep(POLL_SECONDS)
            try:
                collect(database, utc_now())
            except Exception as error:
                log.warning("Exams' drafts are out of reach: %s", error)

    threading.Thread(target=run, name="collector", daemon=True).start()


def collect(database: Database, now: datetime) -> None:
    """Any number of processes may do so at once."""
    with database.read() as session:
        ended = _ended(session, now)
    for exam, user_id, ended_at in ended:
        try:
            _collect(database, exam, user_id, ended_at)
        except Exception:
            log.exception("A draft of assignment %d was not collected", exam.assignment_id)


def _ended(session: Session, now: datetime) -> list[tuple[Exam, int, datetime]]:
    """The sittings that are over, and whose draft has not been looked at as it is now."""
    is_collected = select(CollectedDraft).filter_by(
        assignment_id=CodeDraft.assignment_id,
        user_id=CodeDraft.user_id,
        revision=CodeDraft.revision,
    )
    waiting = (
        select(CodeDraft.assignment_id, CodeDraft.user_id)
        .join(Exam, Exam.assignment_id == CodeDraft.assignment_id)
        .join(Assignment, Assignment.id == Exam.assignment_id)
        .join(Course, Course.id == Assignment.course_id)
        .join(Member, (Member.course_id == Course.id) & (Member.user_id == CodeDraft.user_id))
        .where(IS_CURRENT, Member.role == Role.STUDENT, ~is_collected.exists())
    )
    user_ids = defaultdict(list)
    for assignment_id, user_id in session.execute(waiting):
        user_ids[assignment_id].append(user_id)
    ended = []
    for assignment_id, ids in user_ids.items():
        exam = session.get_one(Exam, assignment_id)
        calendar = Calendar(session, [session.get_one(Assignment, assignment_id)])
        for user_id, sitting in sittings_of(session, calendar, exam, ids, now).items():
            if sitting.ends_at and not sitting.takes_work:
                ended.append((exam, user_id, sitting.ends_at))
    return ended


def _collect(database: Database, exam: Exam, user_id: int, ended_at: datetime) -> None:
    key = (exam.assignment_id, user_id)
    with database.read() as session:
        assignment = session.get_one(Assignment, exam.assignment_id)
        draft = session.get_one(CodeDraft, key)
        typed = Content.of_row(draft).files(session)
    outcome = CollectedDraft(
        assignment_id=assignment.id, user_id=user_id, ended_at=ended_at, revision=draft.revision
    )
    # Typing after the exam, or before it was one, is practice.
    if exam.made_at <= ended_at and draft.saved_at <= ended_at + GRACE:
        outcome.files_digest, outcome.obstacle = None, ""
        try:
            _submit(database, assignment, draft, typed, outcome)
        except _Settled:
            pass
        except (Refusal, RejectedUpload) as refusal:
            packed = blobs.pack_files(typed)
            outcome.files_digest, outcome.obstacle = packed.digest, str(refusal)
    with database.write() as session:
        if not _is_collected(session, draft):
            if outcome.files_digest:
                blobs.put(session, packed)
            stored = session.merge(outcome)
            stored.obstacle = stored.obstacle or ""


def _submit(
    database: Database,
    assignment: Assignment,
    draft: CodeDraft,
    typed: Files,
    outcome: CollectedDraft,
) -> None:
    uploads = list(typed.items())
    folder = stored_folder(database, assignment.current_version)
    files = read_upload(uploads, folder)
    digest = blobs.pack_files(files).digest
    entry = Entry(assignment, draft.user_id, min(draft.saved_at, outcome.ended_at), True)

    def check(session: Session) -> None:
        earlier = session.scalars(history(assignment, draft.user_id)).all()
        if _is_collected(session, draft) or any(
            each.files_digest == digest
            or (each.submitter_id == draft.user_id and each.submitted_at >= draft.saved_at)
            for each in earlier
        ):
            raise _Settled
        if earlier and _could_lower(assignment, folder.manual_points, draft, earlier):
            raise Refusal(COULD_LOWER)
        admit(session, entry)
        session.merge(outcome)

    submit(
        database,
        assignment_id=assignment.id,
        user_id=draft.user_id,
        uploads=uploads,
        files=files,
        arrived_at=entry.arrived_at,
        admit=check,
    )


def _could_lower(
    assignment: Assignment, manual_points: float, draft: CodeDraft, earlier: Sequence[Submission]
) -> bool:
    """The best is chosen on automatic points, and of equals it is the last to be stored."""
    if assignment.policy.counting is not Counting.BEST:
        return True
    is_all_manual = manual_points >= assignment.current_version.max_score
    is_overtaken = any(each.submitted_at >= draft.saved_at for each in earlier)
    return bool(manual_points) and (is_all_manual or is_overtaken)


def _is_collected(session: Session, draft: CodeDraft) -> bool:
    collected = session.get(CollectedDraft, (draft.assignment_id, draft.user_id))
    return collected is not None and collected.revision == draft.revision
