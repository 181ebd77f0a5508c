"""A whole term's assignments, work and marks, in the access tests' course."""

import json
import sys
from collections.abc import Callable
from datetime import timedelta
from importlib import import_module
from itertools import cycle
from pathlib import Path
from typing import Any

from flask import Flask
from gradeline_server import blobs
from gradeline_server.accounts.models import User
from gradeline_server.assignments.models import Assignment
from gradeline_server.assignments.services import add_assignment, add_version
from gradeline_server.courses.models import Course
from gradeline_server.database import utc_now
from gradeline_server.grades.scheme import Category, Letter, Placement, Scheme, save_scheme
from gradeline_server.submissions.models import Submission
from sqlalchemy import select, text, update

from .course import LATE_DAYS, LATE_PERIOD, POLICY, Generator
from .results import folder

# The access tests know every route, who may use it, and how to make the things in its address.
support = import_module("tests.web.support")
walk = import_module("tests.web.test_access")


def kept_course(app: Flask, folder: Path, *sizes: int) -> tuple[Any, dict[str, Any]]:
    """The world, and what the addresses name. It is generated only if the folder has none."""
    file = folder / "course.json"
    if not file.exists():
        print("Generating the course…", file=sys.stderr)
        arguments = generate(support.World(app), *sizes)
        file.write_text(json.dumps(arguments, default=lambda row: row.id))
    arguments = json.loads(file.read_text())
    world = object.__new__(support.World)
    world.app, world.database = app, app.extensions["gradeline"].database
    with world.database.read() as session:
        people = session.scalars(select(User).where(User.username.in_(support.PEOPLE)))
        world.users = {user.username: user for user in people}
        world.assignment = session.get_one(Assignment, arguments["assignment"])
    return world, arguments


def disturber(world: Any) -> Callable[[], None]:
    """Each call rewrites another team's submission, which outdates caches as an upload would."""
    connection = world.database.engine.connect()
    is_sqlite = connection.dialect.name == "sqlite"
    connection.detach()
    connection.execute(
        text("PRAGMA synchronous = OFF" if is_sqlite else "SET synchronous_commit = off")
    )
    firsts = select(Submission.id).filter_by(assignment_id=world.assignment.id, number=1)
    ids = cycle(connection.scalars(firsts).all())
    connection.commit()

    def disturb() -> None:
        connection.execute(update(Submission).filter_by(id=next(ids)).values(number=1))
        connection.commit()

    return disturb


def generate(world: Any, students: int, submissions: int, assignments: int) -> dict[str, Any]:
    """Gives what the addresses name. The world's own assignment is the latest, and not closed."""
    database, course_id = world.database, world.course.id
    arguments: dict[str, Any] = {}
    for feature in walk.FEATURES:
        arguments |= getattr(feature, "arguments", lambda world: {})(world)
    for feature in walk.FEATURES:
        if about := getattr(feature, "about", None):
            arguments |= about(world, arguments["submission"])
    with database.read() as session:
        version = session.get_one(Assignment, world.assignment.id).current_version
        files = blobs.get_files(session, version.files_digest)
    add_version(database, world.assignment.id, folder("Meter", files), actor_id=None)
    ids: list[int] = []
    for weeks_ago in range(assignments - 1, 0, -1):
        title, due_at = f"Exercise {len(ids) + 1}", utc_now() - timedelta(weeks=weeks_ago)
        ids.append(
            add_assignment(database, course_id, folder(title, files), due_at, actor_id=None).id
        )
    ids.append(world.assignment.id)
    with database.write() as session:
        generator = Generator(session, course_id, world.users["ta"].id)
        user_ids = generator.students(students)
        session.get_one(Course, course_id).late_days = LATE_DAYS
        for at, id in enumerate(ids):
            assignment = session.get_one(Assignment, id)
            assignment.policy_json = POLICY.model_dump_json()
            assignment.due_at = assignment.due_at or utc_now() - timedelta(days=1)
            assignment.closes_at = assignment.due_at + LATE_PERIOD
            also = [world.users["student"].id] if id != world.assignment.id else []
            share, team_size = submissions // len(ids), 2 if at % 4 == 2 else 1
            generator.work(assignment, user_ids + also, share, team_size)
        arguments["regrade"] = generator.regrade(assignment)
        scheme = Scheme(
            categories=(
                Category(name="Labs", weight=40, drop_lowest=2),
                Category(name="Projects", weight=60),
            ),
            placements={id: Placement(category=int(at % 4 == 3)) for at, id in enumerate(ids)},
            letters=tuple(
                Letter(name=a, from_percent=b)
                for a, b in zip("ABCDF", (90, 80, 70, 60, 0), strict=True)
            ),
        )
        save_scheme(session, course_id, scheme)
        if session.connection().dialect.name == "postgresql":
            session.execute(text("ANALYZE"))  # As it would have by itself, over a term.
    return arguments
