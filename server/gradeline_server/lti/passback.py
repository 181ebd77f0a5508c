"""Carries the outbox of grades to the platforms."""

import logging
import time
from contextlib import closing
from datetime import datetime, timedelta

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade as Message
from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from ..courses.models import Course
from ..database import Database, utc_now
from ..grades.changes import stamp_of
from . import outbox
from .calls import SCORE_SCOPE, Connector, Fault, explained
from .models import Context, GradeColumn, Platform, Score

log = logging.getLogger(__name__)

LEASE = timedelta(minutes=3)
"""A column whose sender died is taken up again after this long."""
TURN_SECONDS = 20
"""Then other columns get theirs."""


def pass_back(database: Database) -> None:
    """Any number of processes may do so at once. It writes nothing while nothing has changed."""
    live = select(GradeColumn).join(Context).join(Course).join(Platform)
    with database.read() as session:
        columns = session.scalars(live.where(Platform.is_on, Course.deleted_at.is_(None))).all()
        due = select(Score.column_id).where(Score.next_try_at <= utc_now()).distinct()
        waiting = set(session.scalars(due))
        ids = [it.id for it in columns if it.id in waiting or it.stamp != _stamp(session, it)]
    for column_id in ids:
        if lease := _lease(database, column_id):
            try:
                _compare(database, column_id)
                _send_due(database, column_id)
            except Exception:
                # The lease stays, so that the other columns go on and this one rests.
                log.exception("Grades for LMS column %d were not sent", column_id)
                continue
            with database.write() as session:
                own = update(GradeColumn).filter_by(id=column_id, leased_until=lease)
                session.execute(own.values(leased_until=None))


def _stamp(session: Session, column: GradeColumn) -> str:
    """An archived course is compared one last time."""
    if column.context.course.archived:
        return "archived"
    return stamp_of(session, column.assignment, utc_now())


def _lease(database: Database, column_id: int) -> datetime | None:
    with database.write() as session:
        column = session.get(GradeColumn, column_id)
        if column is None or (column.leased_until and column.leased_until > utc_now()):
            return None
        column.leased_until = utc_now() + LEASE
        return column.leased_until


def _compare(database: Database, column_id: int) -> None:
    with database.read() as session:
        column = session.get(GradeColumn, column_id)
        if column is None or column.stamp == (stamp := _stamp(session, column)):
            return
        cells = outbox.cells_of(session, column)
    with database.write() as session:
        if stored := session.get(GradeColumn, column_id):
            outbox.queue(session, column_id, cells)
            stored.stamp = stamp


def _due(column_id: int) -> Select[Score]:
    own = select(Score).where(Score.column_id == column_id, Score.next_try_at <= utc_now())
    return own.order_by(Score.next_try_at, Score.subject)


def _send_due(database: Database, column_id: int) -> None:
    with database.read() as session:
        column = session.get(GradeColumn, column_id)
        subjects = session.scalars(_due(column_id).with_only_columns(Score.subject)).all()
    if column is None or not subjects:
        return
    ends = time.monotonic() + TURN_SECONDS
    with closing(Connector(database, column.context.platform)) as connector:
        for subject in subjects:
            try:
                _send(database, connector, column_id, subject)
            except Fault as fault:
                log.warning("A grade for LMS column %d was not sent: %s", column_id, fault)
                one = [Score.subject == subject] if fault.concerns_one_request else []
                with database.write() as session:
                    for score in session.scalars(_due(column_id).where(*one)).all():
                        outbox.postpone(score, str(fault))
                if not one:
                    return
            if time.monotonic() > ends:
                return


def _send(database: Database, connector: Connector, column_id: int, subject: str) -> None:
    """Reads the grade afresh, as it may have been withdrawn since it was queued."""
    with database.read() as session:
        column = session.get(GradeColumn, column_id)
        cell = outbox.cells_of(session, column, subject).get(subject) if column else None
    with database.write() as session:
        score = session.get(Score, (column_id, subject))
        if score is None or column is None:
            return
        if cell is None or (cell.points is None and score.tried_at is None):
            session.delete(score)
            return
        score.user_id, score.points, score.max_points = cell
        score.tried_at = outbox.timestamp_after(score.tried_at)
    message = (
        Message().set_user_id(subject).set_timestamp(score.tried_at.isoformat("T", "milliseconds"))
    )
    if score.points is None or score.max_points is None:
        message.set_activity_progress("Initialized").set_grading_progress("NotReady")
    else:
        message.set_activity_progress("Completed").set_grading_progress("FullyGraded")
        message.set_score_given(score.points).set_score_maximum(score.max_points)
    with explained():
        service = AssignmentsGradesService(
            connector, {"scope": [SCORE_SCOPE], "lineitem": column.url}
        )
        service.put_grade(message)
    with database.write() as session:
        sent = update(Score).filter_by(column_id=column_id, subject=subject)
        session.execute(sent.values(next_try_at=None, tries=0, error=""))
