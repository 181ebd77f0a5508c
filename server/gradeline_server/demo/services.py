"""Fills an empty database with the demo's course, and keeps its assignments up to date."""

import json
import time
from datetime import timedelta

from gradeline_pipeline import read_assignment
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.services import add_user
from ..assignments.services import add_assignment, add_version
from ..courses.models import Role
from ..courses.services import add_course, add_member
from ..database import Database, utc_now
from ..errors import SetupError
from ..jobs.grading import versions_to_prepare
from ..jobs.statistics import prepared_workers
from ..operations.flags import DEMO, is_demo
from ..operations.models import SiteFlag
from .examples import EXAMPLES, example_names, featured_names, read_example

FIRST_DEADLINE = timedelta(weeks=26)
"""Far off, so that a demo which is started again months later still takes uploads."""


def set_up(database: Database) -> list[int]:
    """Gives the ids of the featured assignments. Refuses any data but a demo's."""
    with database.write() as session:
        if not is_demo(session):
            _found_course(session)
        course_id, published = read_mark(session)
    featured = featured_names()
    others = [name for name in example_names() if name not in featured]
    # Workers prepare the newest assignments first.
    for name in [*others, *reversed(featured)]:
        folder = read_assignment(read_example(EXAMPLES / name).files)
        if name not in published:
            due_at = None
            if name in featured:
                day = utc_now() + FIRST_DEADLINE + timedelta(weeks=2 * featured.index(name))
                due_at = day.replace(hour=23, minute=59, second=0, microsecond=0)
            assignment_id = add_assignment(database, course_id, folder, due_at, actor_id=None).id
        else:
            assignment_id, digest = published[name]
            if digest == folder.digest:
                continue
            add_version(database, assignment_id, folder, actor_id=None)
        published[name] = (assignment_id, folder.digest)
        with database.write() as session:
            _write_mark(session, course_id, published)
    return [published[name][0] for name in featured]


def read_mark(session: Session) -> tuple[int, dict[str, tuple[int, str]]]:
    """The demo's course, and the assignment and digest of each example, by its name."""
    course_id, published = json.loads(session.get_one(SiteFlag, DEMO).text)
    return course_id, published


def wait_until_warm(database: Database, assignment_ids: list[int], workers: int) -> None:
    while True:
        with database.read() as session:
            coming = versions_to_prepare(session)
            wanted = [each.id for each in coming if each.assignment_id in assignment_ids]
            if prepared_workers(session, wanted)[0] >= workers:
                return
        time.sleep(0.1)


def _write_mark(session: Session, course_id: int, published: dict[str, tuple[int, str]]) -> None:
    session.merge(SiteFlag(name=DEMO, text=json.dumps([course_id, published])))


def _found_course(session: Session) -> None:
    if session.scalar(select(User.id).limit(1)):
        raise SetupError(
            "That folder holds a real installation's data, and the demo lets anyone sign in. "
            "Choose an empty folder with --data, or run `gradeline serve` on this one."
        )
    users = {
        role: add_user(
            session,
            role,
            f"Demo {role.label}",
            password_hash=None,
            is_admin=role is Role.INSTRUCTOR,
            actor_id=None,
        )
        for role in Role
    }
    course = add_course(
        session, "Introduction to Programming", "UTC", users.pop(Role.INSTRUCTOR), actor_id=None
    )
    for role, user in users.items():
        add_member(session, course, user, role, actor_id=None)
    _write_mark(session, course.id, {})
