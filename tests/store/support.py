"""A course to submit to, directly or through a running server."""

import threading
from contextlib import closing, contextmanager
from pathlib import Path

import requests
from gradeline_sdk import Result
from gradeline_server import blobs
from gradeline_server.accounts.credentials import add_token
from gradeline_server.accounts.models import User
from gradeline_server.assignments.models import Assignment, AssignmentVersion
from gradeline_server.courses.models import Course, Member, Role
from gradeline_server.database import Database, utc_now
from gradeline_server.jobs.models import Job
from gradeline_server.submissions import services
from gradeline_server.submissions.models import StoredResult, Submission
from sqlalchemy import func, select

from tests.sandbox.support import marker, sleepers
from tests.support.server import Running
from tests.support.waiting import wait_for

COLLECT = {"assignment.toml": b'title = "Collect"\n'}
PROBE = {"assignment.toml": b'title = "Probe"\n[[steps]]\nuse = "probe.run"\npoints = 100\n'}
PROBE_SITE = Path(__file__).parent / "site"


class Class:
    """Students are numbered from 0."""

    def __init__(self, database, students=8, files=COLLECT):
        self.database = database
        with database.write() as session:
            course = Course(title="Programming")
            users = [User(username=f"s{n}", name=f"Student {n}") for n in range(students)]
            session.add_all([course, *users])
            session.flush()
            self.course_id, self.user_ids = course.id, [user.id for user in users]
            session.add_all(Member(course=course, user=user, role=Role.STUDENT) for user in users)
            self.tokens = [add_token(session, id, "test") for id in self.user_ids]
        self.assignment_id = self.publish(files)

    def publish(self, files):
        with self.database.write() as session:
            return _publish(session, self.course_id, files)

    def submit(self, student, text, arrived_at=None):
        files = {"main.sh": text.encode()}
        return services.submit(
            self.database,
            assignment_id=self.assignment_id,
            user_id=self.user_ids[student],
            uploads=list(files.items()),
            files=files,
            arrived_at=arrived_at or utc_now(),
        ).id

    def upload(self, url, student, content, name="main.sh"):
        return requests.post(
            f"{url}/api/assignments/{self.assignment_id}/submissions",
            headers={"Authorization": f"Bearer {self.tokens[student]}"},
            files={"files": (name, content)},
            timeout=60,
        )

    def progress(self, id):
        with self.database.read() as session:
            return services.progress(session, session.get_one(Submission, id))

    def current(self, id):
        with self.database.read() as session:
            return session.get_one(Submission, id).current_result

    def result(self, id, seconds=60):
        """Waits for it."""
        stored = wait_for(lambda: self.current(id), seconds)
        with self.database.read() as session:
            return services.load_result(session, stored)

    def results(self, id):
        with self.database.read() as session:
            return session.scalars(select(StoredResult).filter_by(submission_id=id)).all()

    def job(self, id):
        with self.database.read() as session:
            return session.scalar(select(Job).filter_by(subject_id=id))

    def count(self, model):
        with self.database.read() as session:
            return session.scalar(select(func.count()).select_from(model))


def _publish(session, course_id, files):
    """Without reading the files, as this process may lack their plugin."""
    assignment = Assignment(course_id=course_id)
    session.add(assignment)
    session.flush()
    assignment.current_version = AssignmentVersion(
        assignment_id=assignment.id,
        number=1,
        files_digest=blobs.put_files(session, files),
        title="Assignment",
        max_score=100,
        created_at=utc_now(),
    )
    return assignment.id


@contextmanager
def opened_class(settings, **options):
    with closing(Database(settings)) as database:
        yield Class(database, **options)


def with_probe(folder, *arguments, **options):
    """A running command that has the probe plugin installed."""
    running = Running(folder, *arguments, **options)
    running.environment["PYTHONPATH"] = str(PROBE_SITE)
    return running


class Pause:
    """A line for a probe's script, at which it waits until the test lets it go on."""

    def __init__(self):
        self._seconds = marker()
        self.line = f"sleep {self._seconds}"

    def reached(self):
        return wait_for(lambda: sleepers(self._seconds))[0]

    def end(self):
        (sleeper := self.reached()).kill()
        wait_for(lambda: sleeper not in sleepers(self._seconds))


class ScriptedGrader:
    """Notes the order of its work. A text that starts with `hold` waits until it is released."""

    def __init__(self):
        self.started, self.cancelled, self.prepared = [], [], []
        self.released = set()
        self.score = 50

    def prepare(self, assignment, wait):
        self.prepared.append(assignment.title)

    def replenish(self):
        pass

    def grade(self, assignment, files, cancel: threading.Event, earlier=None, replenish=True):
        text = files["main.sh"].decode()
        self.started.append(text)
        while text.startswith("hold") and text not in self.released:
            if cancel.wait(0.01):
                self.cancelled.append(text)
                return Result(status="graded", score=0)
        if self.score is None:
            raise RuntimeError("the grader broke")
        return Result(status="graded", title=assignment.title, score=self.score, max_score=100)


def regrade_each(session):
    """The newest first."""
    for id in session.scalars(select(Submission.id).order_by(Submission.id.desc())).all():
        services.regrade_submission(session, id)
