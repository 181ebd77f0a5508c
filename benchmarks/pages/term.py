"""A whole term's assignments, work and marks, in the access tests' course."""

from datetime import timedelta
from importlib import import_module
from typing import Any

from gradeline_server import blobs
from gradeline_server.assignments.models import Assignment
from gradeline_server.assignments.services import add_assignment, add_version
from gradeline_server.courses.models import Course
from gradeline_server.database import utc_now
from gradeline_server.grades.scheme import Category, Letter, Placement, Scheme, save_scheme
from sqlalchemy import text

from .course import LATE_DAYS, LATE_PERIOD, POLICY, Generator
from .results import folder

# The access tests know every route, who may use it, and how to make the things in its address.
support = import_module("tests.web.support")
walk = import_module("tests.web.test_access")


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
