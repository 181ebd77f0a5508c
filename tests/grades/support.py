"""Results with chosen tests, and a worker's part in a regrade."""

import re
from datetime import timedelta
from threading import Event
from types import SimpleNamespace

from gradeline_pipeline import read_assignment
from gradeline_sdk import Factor, Finding, Result, StepResult, TestResult, Visibility
from gradeline_server.assignments import services as assignments
from gradeline_server.database import utc_now
from gradeline_server.grades.grades import grades_of
from gradeline_server.jobs import leases
from gradeline_server.jobs.kinds import feature_handlers
from gradeline_server.jobs.models import Job
from gradeline_server.regrading.services import COMPARE, REGRADE

from tests.web.support import FOLDER

TESTS = ("adds", "stops at zero", "rolls over")
STEPS = b'[[steps]]\nuse = "java.compile"\n[[steps]]\nuse = "java.reference-tests"\n'


def folder(points=100, manual=0, title="Meter"):
    settings = f'title = "{title}"\npoints = {points}\nmanual_points = {manual}\n'
    return read_assignment(FOLDER | {"assignment.toml": settings.encode() + STEPS})


def publish(world, **options):
    assignments.add_version(world.database, world.assignment.id, folder(**options), actor_id=None)


def scored(score, *failing, points=100, manual=0, error="", visibility=Visibility.HINTS):
    tests = [TestResult(name=it, status="failed" if it in failing else "passed") for it in TESTS]
    errors = [Finding(file="Meter.java", severity="error", message=error)] if error else []
    steps = (
        StepResult(use="java.compile", title="Compile", fraction=not error, findings=errors),
        StepResult(
            use="java.reference-tests",
            title="Reference tests",
            factor=Factor.VALIDITY,
            fraction=score / points,
            visibility=visibility,
            tests=tests,
        ),
    )
    return Result(
        status="graded",
        title="Meter",
        score=score,
        max_score=points + manual,
        points=points,
        provisional=bool(manual),
        factors={Factor.VALIDITY: score / points},
        steps=steps,
    )


def work(world, outcome_of=None, kinds=(REGRADE, COMPARE), most=100):
    """Runs these kinds of job. `outcome_of` gets n for the world's nth upload."""

    def grade(assignment, files, **options):
        digits = re.findall(rb"\d+", files.get("Meter.java", b""))
        return outcome_of(int(digits[-1]) if digits else None)

    handlers = feature_handlers(
        world.database, SimpleNamespace(replenish=lambda: None, grade=grade)
    )
    for _ in range(most):
        with world.database.write() as session:
            job = leases.claim(session, "test", timedelta(minutes=1), Job.kind.in_(kinds))
        if job is None:
            return
        save = handlers[job.kind].run(job, Event())
        with world.database.write() as session:
            assert leases.finish(session, job.token)
            save(session)


def grade_of(world, name="student", staff=False):
    with world.database.read() as session:
        assignment = session.get_one(type(world.assignment), world.assignment.id)
        user_id = world.users[name].id
        found = grades_of(session, [assignment], [user_id], utc_now(), staff=staff)
    return found[assignment.id, user_id]


def hidden_field(response, name):
    return re.search(rf'name="{name}" value="(.*?)"', response.text)[1]
