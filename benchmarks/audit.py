"""Times the audit of a generated class, and a student's wait for a grade before and during it."""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from gradeline_pipeline import Grader, read_assignment, read_path, unpack_assignment
from gradeline_sdk import Files, under
from gradeline_server.accounts.services import add_user
from gradeline_server.app import create_app
from gradeline_server.assignments.services import add_assignment
from gradeline_server.class_audit import services
from gradeline_server.class_audit.models import ClassAudit
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_member
from gradeline_server.database import utc_now
from gradeline_server.jobs.models import Job
from gradeline_server.settings import Settings
from gradeline_server.submissions.services import GRADE, submit
from sqlalchemy import delete, exists, select

# The tests have no annotations, and imported by name they need none.
support, workers = import_module("tests.web.support"), import_module("tests.support.workers")

EXAMPLES = Path(__file__).parent.parent / "examples"
LIMIT_SECONDS = 300
PROBE_EVERY_SECONDS = 10
SUBTLE, PLAIN = {0}, {1, 2, 3, 4}
"""Of every ten students, whose bug only a classmate's test shows, and whose the reference tests."""
OWN_TESTS = 4


def python_work(model: Files, number: int) -> Files:
    code = model["rainfall.py"].decode().replace("kept", f"kept_{number}")
    if number % 10 in SUBTLE | PLAIN:
        code = code.replace(
            "reading >= 0", "0 <= reading != 640" if number % 10 in SUBTLE else "True"
        )
    values = [640 if number % 10 == 9 else 10**4 + number * 10 + at for at in range(OWN_TESTS)]
    tests = "".join(
        f"\n\ndef test_own_{at}():\n    assert average([{value}, -{number + 1}]) == {value}\n"
        for at, value in enumerate(values)
    )
    return {
        "rainfall.py": code.encode(),
        "test_rainfall.py": model["test_rainfall.py"] + tests.encode(),
    }


def java_work(model: Files, number: int) -> Files:
    code = model["Streak.java"].decode().replace("MAX_FREEZES", f"MAX_FREEZES_{number}")
    if number % 10 in SUBTLE | PLAIN:
        bug = "minutes < 0 || minutes == 640" if number % 10 in SUBTLE else "false"
        code = code.replace("minutes < 0", bug)
    values = [640 if number % 10 == 9 else 10**4 + number * 10 + at for at in range(OWN_TESTS)]
    tests = "".join(
        f"@Test void own{at}() {{ Streak it = new Streak({value + number + 1}); "
        f"it.practice({value}); assertEquals({number + 1}, it.minutesLeft()); }}\n"
        for at, value in enumerate(values)
    )
    suite = model["StreakTest.java"].rstrip().removesuffix(b"}") + tests.encode() + b"}"
    return {"Streak.java": code.encode(), "StreakTest.java": suite}


WORKLOADS: dict[str, tuple[str, Callable[[Files, int], Files]]] = {
    "python": ("python-small-rainfall", python_work),
    "java": ("java-small-streak", java_work),
}


def measure(language: str, students: int, data: Path) -> bool:
    example, work_of = WORKLOADS[language]
    folder = read_assignment(unpack_assignment(read_path(EXAMPLES / example)))
    settings = Settings(data_dir=data)
    world = support.World(create_app(settings))
    database, numbers = world.database, count()
    assignment = add_assignment(database, world.course.id, folder, actor_id=None)

    def hand_in(user_id: int) -> None:
        files = work_of(under(folder.files, "solution"), next(numbers))
        sent: dict[str, Any] = {
            "uploads": list(files.items()),
            "files": files,
            "arrived_at": utc_now(),
        }
        submit(database, assignment_id=assignment.id, user_id=user_id, **sent)

    def wait_for(kind: str, most_seconds: float = 3600) -> bool:
        until = time.monotonic() + most_seconds
        while time.monotonic() < until:
            with database.read() as session:
                if not session.scalar(select(exists().where(Job.kind == kind))):
                    return True
            time.sleep(0.02 if kind == GRADE else 0.2)
        return False

    def probe_seconds() -> float:
        time.sleep(1)  # For the warm processes that the last grading took.
        start = time.monotonic()
        hand_in(world.users["ta"].id)
        wait_for(GRADE)
        return time.monotonic() - start

    with database.write() as session:
        session.execute(delete(Job))  # The check that publishing asked for.
        users = [
            add_user(session, f"s{it}", f"S {it}", password_hash=None, actor_id=None)
            for it in range(students)
        ]
        for user in users:
            add_member(session, world.course, user, Role.STUDENT, actor_id=None)
    for user in users:
        hand_in(user.id)
    with ExitStack() as stack:
        for number in range(len(os.sched_getaffinity(0))):
            grader = stack.enter_context(Grader())
            stack.enter_context(workers.working(database, settings, grader, f"worker-{number}"))
        wait_for(GRADE)
        idle = [probe_seconds() for _ in range(3)]
        start, during = time.monotonic(), []
        with database.write() as session:
            services.start(session, assignment.id, actor_id=world.users["instructor"].id)
        while not wait_for(services.AUDIT, PROBE_EVERY_SECONDS):
            during.append(probe_seconds())
        seconds = time.monotonic() - start
    with database.read() as session:
        audit = session.get_one(ClassAudit, assignment.id)
    found = services.Summary.model_validate(audit.summary)
    print(
        f"{language}: {seconds:.0f} s for {found.submissions} submissions, of which "
        f"{found.passing} pass; {found.distinct_tests} distinct tests of {found.tests} caught "
        f"{found.caught}. {audit.error or ''}\n  A grade took {statistics.median(idle):.2f} s idle"
        + (f", and {statistics.median(during):.2f} s during the audit." if during else ".")
    )
    planted = sum(number % 10 in SUBTLE for number in range(students))
    return seconds < LIMIT_SECONDS and found.caught == planted and not found.incomplete


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="how many students, at least 10")
    parser.add_argument("--language", choices=WORKLOADS, action="append")
    arguments = parser.parse_args()
    met = True
    for language in arguments.language or WORKLOADS:
        with tempfile.TemporaryDirectory() as data:
            met &= measure(language, arguments.count, Path(data))
    sys.exit(0 if met else "It took too long, or missed a planted bug.")


if __name__ == "__main__":
    main()
