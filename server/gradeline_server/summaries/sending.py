"""Mails each summary once its deadline has passed, however late the server gets to it."""

import logging
import threading
import time
from datetime import datetime, timedelta

from flask import Flask
from sqlalchemy import Select, exists, or_, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..courses.models import Course, Member, Role
from ..courses.services import IS_CURRENT
from ..database import Database, utc_now
from ..jobs.models import Job
from ..mail import outbox
from ..mail.server import mail_server
from ..submissions.models import Submission
from ..submissions.services import GRADE
from ..times import format_time
from ..web.site import site
from .figures import summary_of
from .models import SentSummary, Subscription

log = logging.getLogger(__name__)

POLL_SECONDS = 30
PATIENCE = timedelta(minutes=30)
"""How long a summary waits for the last minute's submissions to be graded."""


def start_summariser(app: Flask) -> None:
    def run() -> None:
        while True:
            time.sleep(POLL_SECONDS)
            try:
                with app.app_context():
                    with site().database.read() as session:
                        address = site_address(session)
                    send_due(site().database, address, utc_now())
            except Exception as error:
                log.warning("Deadlines' summaries are out of reach: %s", error)

    threading.Thread(target=run, name="summariser", daemon=True).start()


def send_due(database: Database, address: str, now: datetime) -> None:
    """Any number of processes may do so at once."""
    with database.read() as session:
        owed = session.execute(_owed(now)).all() if mail_server(session) else []
    for assignment_id in {row[0] for row in owed}:
        try:
            _send(database, assignment_id, address, now)
        except Exception:
            log.exception("The summary of assignment %d was not sent", assignment_id)


def _owed(now: datetime) -> Select[int, int, str | None]:
    """An assignment, and an instructor with their address."""
    sent = (SentSummary.assignment_id == Assignment.id) & (SentSummary.user_id == User.id)
    return (
        select(Assignment.id, User.id, User.email)
        .select_from(Subscription)
        .join(User, User.id == Subscription.user_id)
        .join(Course, Course.id == Subscription.course_id)
        .join(Member, (Member.course_id == Course.id) & (Member.user_id == User.id))
        .join(Assignment, Assignment.course_id == Course.id)
        .outerjoin(SentSummary, sent)
        .where(IS_CURRENT, Member.role == Role.INSTRUCTOR, User.email.is_not(None))
        .where(Assignment.due_at.between(Subscription.since, now))
        .where(or_(SentSummary.sent_at.is_(None), SentSummary.sent_at < Assignment.due_at))
    )


def _send(database: Database, assignment_id: int, address: str, now: datetime) -> None:
    with database.read() as session:
        assignment = session.get_one(Assignment, assignment_id)
        due_at = assignment.due_at
        if due_at is None or not _has_settled(session, assignment, due_at, now):
            return
        figures = summary_of(session, assignment, now)
    course, title = assignment.course, assignment.current_version.title
    due, taken = (format_time(each, course.time_zone) for each in (due_at, now))
    body = f"{title} was due on {due}. This is how the class stood on {taken}.\n\n{figures}\n"
    if address:
        page = f"{address}/assignments/{assignment_id}"
        body += f"\nThe dashboard: {page}/dashboard\nTo stop these mails: {page}/summary\n"
    with database.write() as session:
        unmoved = _owed(now).where(Assignment.id == assignment_id, Assignment.due_at == due_at)
        for _, user_id, email in session.execute(unmoved).all():
            if email and outbox.send(session, email, f"{course.title}: {title} was due", body):
                session.merge(
                    SentSummary(assignment_id=assignment_id, user_id=user_id, sent_at=now)
                )


def _has_settled(session: Session, assignment: Assignment, due_at: datetime, now: datetime) -> bool:
    on_time_until = due_at + assignment.policy.grace
    if not on_time_until <= now <= on_time_until + PATIENCE:
        return now > on_time_until
    of_job = select(Submission.assignment_id).where(Submission.id == Job.subject_id)
    waiting = exists().where(Job.kind == GRADE, of_job.scalar_subquery() == assignment.id)
    return not session.scalar(select(waiting))
