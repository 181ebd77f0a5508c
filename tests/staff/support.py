"""A queue that the test moves, with a grader that scores a file by what it says."""

import re
from datetime import timedelta
from threading import Event
from types import SimpleNamespace

from gradeline_server.checks.services import CHECK
from gradeline_server.database import utc_now
from gradeline_server.grades.grades import grades_of
from gradeline_server.jobs import leases
from gradeline_server.jobs.grading import Grading
from gradeline_server.jobs.kinds import feature_handlers
from gradeline_server.jobs.models import Job

from tests.marking.support import styled


def scored(files, shift=0, **changes):
    """A file that says `worth 7` gets 7 of the 10 automatic points."""
    texts = {path: content.decode(errors="replace") for path, content in files.items()}
    worth = int(re.search(r"worth (\d+)", "".join(texts.values()))[1])
    return styled(texts).model_copy(update={"score": worth and worth + shift, **changes})


def work_off(world, grade=scored):
    grader = SimpleNamespace(
        replenish=lambda: None, grade=lambda folder, files, **options: grade(files)
    )
    database = world.database
    handlers = {"grade": Grading(database, grader), **feature_handlers(database, grader)}
    while True:
        with database.write() as session:
            job = leases.claim(session, "test", timedelta(minutes=1), Job.kind != CHECK)
        if job is None:
            return
        save = handlers[job.kind].run(job, Event())
        with database.write() as session:
            assert leases.finish(session, job.token)
            save(session)


def grade_of(world, who="student", staff=False):
    with world.database.read() as session:
        assignment = session.get_one(type(world.assignment), world.assignment.id)
        (grade,) = grades_of(
            session, [assignment], [world.users[who].id], utc_now(), staff=staff
        ).values()
    return grade


def release(world):
    world.browser("instructor").submit(f"{world.assignment_url}/marking/release")
