"""Reads a linked course's roster and gradebook columns from its LMS."""

from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from typing import Any

from sqlalchemy import select, update

from ..courses.models import Course, Member
from ..courses.services import IS_CURRENT
from ..database import Database, utc_now
from . import contexts, enrolling
from .calls import COLUMNS_SCOPE, ROSTER_SCOPE, Connector, Fault, explained
from .messages import Someone
from .models import Context, Enrolment, GradeColumn, Person, Platform
from .people import address_of

INTERVAL = timedelta(hours=1)
RETRY_WAIT = timedelta(minutes=10)
PEOPLE_PER_WRITE = 20
TAG = "gradeline-"
"""With an assignment's id, it marks the columns that deep linking makes."""
ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"


def sync_due(database: Database) -> None:
    """Any number of processes may do so at once."""
    due = select(Context).join(Course).join(Platform).where(IS_CURRENT, Platform.is_on)
    due = due.where(Context.sync_at <= utc_now()).order_by(Context.sync_at).limit(1)
    while True:
        with database.read() as session:
            if session.scalar(due) is None:
                return
        with database.write() as session:
            if (context := session.scalar(due)) is None:
                return
            context.sync_at = lease = utc_now() + RETRY_WAIT
        faults = list(_sync(database, context))
        own = update(Context).filter_by(id=context.id)
        with database.write() as session:
            session.execute(own.values(sync_error=" ".join(dict.fromkeys(faults))))
            if not faults:
                session.execute(own.values(synced_at=utc_now()))
                session.execute(own.filter_by(sync_at=lease).values(sync_at=utc_now() + INTERVAL))


def _sync(database: Database, context: Context) -> Iterator[str]:
    with closing(Connector(database, context.platform)) as connector:
        for url, part in (context.roster_url, _sync_roster), (context.columns_url, _sync_columns):
            try:
                if url:
                    part(database, connector, context)
            except Fault as fault:
                yield str(fault)


def _sync_roster(database: Database, connector: Connector, context: Context) -> None:
    """Nothing changes until every page is in. Whoever launches meanwhile is not dropped."""
    with database.read() as session:
        own = select(Enrolment).filter_by(context_id=context.id)
        before = {it.subject: (it.role, it.name, it.address) for it in session.scalars(own)}
        here = (Member.user_id == Person.user_id) & (Member.course_id == context.course_id)
        members = enrolling.enrolled().join(Member, here).where(Context.id == context.id)
        settled = set(session.scalars(members))
    with explained():
        pages = connector.pages(ROSTER_SCOPE, context.roster_url, ROSTER_TYPE)
        listed = [Someone.model_validate(each) for page in pages for each in page["members"]]
    active = {each.subject: each for each in listed if each.role}
    if not active:
        raise Fault("The LMS's roster is empty, so nobody was dropped.")
    changed = [
        subject
        for subject, it in active.items()
        if subject not in settled or before.get(subject) != (it.role, it.full_name, address_of(it))
    ]
    changed += before.keys() - active.keys()
    for start in range(0, len(changed), PEOPLE_PER_WRITE):
        with database.write() as session:
            if (stored := session.get(Context, context.id)) is None:
                return
            for subject in changed[start : start + PEOPLE_PER_WRITE]:
                if subject in active:
                    enrolling.take_in(session, stored, active[subject])
                else:
                    enrolling.drop(session, stored, subject)


def _sync_columns(database: Database, connector: Connector, context: Context) -> None:
    """Finds the columns whose links nobody has opened yet."""
    own = select(GradeColumn).filter_by(context_id=context.id)
    with database.read() as session:
        before = {each.url for each in session.scalars(own)}
    with explained():
        pages: list[Any] = connector.pages(COLUMNS_SCOPE, context.columns_url, COLUMNS_TYPE)
        tags = {str(it["id"]): str(dict(it).get("tag")) for page in pages for it in page}
    with database.write() as session:
        if session.get(Context, context.id) is None:
            return
        for url, tag in tags.items():
            given_id = tag.removeprefix(TAG) if tag.startswith(TAG) and url not in before else ""
            if assignment := contexts.assignment_meant(session, context, given_id):
                contexts.note_column(session, context, assignment, url)
