"""Fills an empty database with the demo's course, and keeps its assignments up to date."""

import json
import time
from contextlib import suppress
from datetime import timedelta

from gradeline_pipeline import own_plugins, read_assignment
from gradeline_sdk import Files, Toolchain
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.services import add_user
from ..assignments.folders import Folder, course_folder
from ..assignments.models import Assignment
from ..assignments.services import add_assignment, add_version
from ..courses.models import Role
from ..courses.services import add_course, add_member
from ..database import Database, utc_now
from ..errors import SetupError
from ..jobs.grading import versions_to_prepare
from ..jobs.statistics import preparation_failures, prepared_workers
from ..operations.flags import DEMO, is_demo
from ..operations.models import SiteFlag
from ..plugins.checks import StillChecking
from .examples import EXAMPLES, example_names, featured_names, read_example

FIRST_DEADLINE = timedelta(weeks=26)
"""Far off, so that a demo which is started again months later still takes uploads."""


def set_up(database: Database) -> list[int]:
    """Gives the ids of the assignments to get ready at once. Refuses any data but a demo's.

    Those are the featured ones that need no more tools than the first. The tools of the others
    may be gigabytes, so they wait for a submission.
    """
    with database.write() as session:
        if not is_demo(session):
            _found_course(session)
    featured = featured_names()
    folders = {
        name: read_assignment(files)
        for name, files in _examples().items()
        if not own_plugins(files)
    }
    first_tools = _toolchains(folders[featured[0]])
    ahead = [
        name for name in featured if name in folders and _toolchains(folders[name]) <= first_tools
    ]
    ids = {
        name: _publish(database, name, folder, on_demand=name not in ahead)
        for name, folder in folders.items()
    }
    return [ids[name] for name in ahead]


def add_examples_with_plugins(database: Database) -> None:
    """Needs a running worker, which checks their plugins. Raises Refusal."""
    with database.read() as session:
        course_id, _ = read_mark(session)
    for name, files in _examples().items():
        folder = None
        while own_plugins(files) and folder is None:
            with suppress(StillChecking):
                folder = course_folder(database, course_id, files, actor_id=None)
        if folder:
            _publish(database, name, folder, on_demand=True)


def read_mark(session: Session) -> tuple[int, dict[str, tuple[int, str]]]:
    """The demo's course, and the assignment and digest of each example, by its name."""
    course_id, published = json.loads(session.get_one(SiteFlag, DEMO).text)
    return course_id, published


def wait_until_warm(database: Database, assignment_ids: list[int], workers: int) -> dict[str, str]:
    """Gives why assignments could not be prepared, by their titles."""
    while True:
        with database.read() as session:
            coming = versions_to_prepare(session)
            wanted = {
                each.id: each.title for each in coming if each.assignment_id in assignment_ids
            }
            failures = preparation_failures(session)
            if prepared_workers(session, wanted.keys() - failures.keys())[0] >= workers:
                return {title: failures[id] for id, title in wanted.items() if id in failures}
        time.sleep(0.1)


def _examples() -> dict[str, Files]:
    """The first featured one comes last, as workers prepare the newest assignments first."""
    featured = featured_names()
    others = [name for name in example_names() if name not in featured]
    return {name: read_example(EXAMPLES / name).files for name in [*others, *reversed(featured)]}


def _toolchains(folder: Folder) -> set[Toolchain]:
    return {plugin.toolchain for plugin in folder.plugins}


def _publish(database: Database, name: str, folder: Folder, *, on_demand: bool) -> int:
    with database.read() as session:
        course_id, published = read_mark(session)
    if name in published:
        assignment_id, digest = published[name]
        if digest != folder.digest:
            add_version(database, assignment_id, folder, actor_id=None)
    else:
        due_at = None
        if name in (featured := featured_names()):
            day = utc_now() + FIRST_DEADLINE + timedelta(weeks=2 * featured.index(name))
            due_at = day.replace(hour=23, minute=59, second=0, microsecond=0)
        assignment_id = add_assignment(database, course_id, folder, due_at, actor_id=None).id
    with database.write() as session:
        session.get_one(Assignment, assignment_id).on_demand = on_demand
        _write_mark(session, course_id, published | {name: (assignment_id, folder.digest)})
    return assignment_id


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
