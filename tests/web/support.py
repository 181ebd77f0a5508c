"""A course with one of every kind of person, and clients that act as them."""

import io
import re
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from html import unescape
from threading import Event
from types import SimpleNamespace

import pytest
from flask.testing import FlaskClient
from gradeline_pipeline import read_assignment
from gradeline_sdk import Attachment, Factor, Result, Source, StepResult, TestResult, Visibility
from gradeline_server.accounts import credentials
from gradeline_server.accounts import services as accounts
from gradeline_server.accounts.passwords import hash_password
from gradeline_server.assignments import services as assignments
from gradeline_server.checks.services import CHECK
from gradeline_server.courses import services as courses
from gradeline_server.courses.models import Role
from gradeline_server.database import utc_now
from gradeline_server.jobs import leases
from gradeline_server.jobs.grading import Grading
from gradeline_server.jobs.models import Job
from gradeline_server.submissions.services import submit
from gradeline_server.web.transfers import zipped
from sqlalchemy import event

PASSWORD = "correct horse battery"
PEOPLE = ("student", "classmate", "ta", "instructor", "outsider", "admin")
"""`classmate` is another student, and `outsider` the instructor of another course."""

FOLDER = {
    "assignment.toml": b'title = "Meter"\nmanual_points = 100\nrequired_files = ["Meter.java"]\n',
    "statement.md": b"# Meter\n\nWrite a **meter**.",
    "starter/Meter.java": b"class Meter {}",
    "reference/MeterTest.java": b"class MeterTest { /* the hidden source */ }",
}
SECRET = "expected 4711"

on_sqlite = pytest.mark.parametrize("shared_app", ["sqlite"], indirect=True)


@cache
def password_hash():
    return hash_password(PASSWORD)


def result(score=80, visibility=Visibility.HINTS):
    failure = TestResult(name="t", status="failed", hint="time stops at zero", message=SECRET)
    step = StepResult(
        use="java.reference-tests",
        title="Reference tests",
        factor=Factor.VALIDITY,
        fraction=score / 100,
        visibility=visibility,
        tests=(failure,),
        attachments=(
            Attachment(name="plot.html", content=b"<script>", visibility=Visibility.VISIBLE),
            Attachment(name="log.txt", content=SECRET.encode()),
        ),
    )
    return Result(
        status="graded",
        title="Meter",
        score=score,
        max_score=100,
        points=100,
        factors={Factor.VALIDITY: score / 100},
        steps=(step,),
        sources=(Source(path="Meter.java", text="class Meter {}"),),
    )


GRADER_ERROR = Result(status="grader_error", title="Meter", max_score=100, message="no test found")


def files(*named):
    """Form data for an upload of (name, content) pairs."""
    return {"files": [(io.BytesIO(content), name) for name, content in named]}


def folder_zip(changes=None):
    return files(("meter.zip", zipped(FOLDER | (changes or {}))))


def text_of(response):
    """What a reader sees of a page, with its spaces evened out."""
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


@contextmanager
def counted_queries(world):
    queries = []

    def note(connection, cursor, statement, *rest):
        queries.append(statement)

    event.listen(world.database.engine, "before_cursor_execute", note)
    yield queries
    event.remove(world.database.engine, "before_cursor_execute", note)


class Browser(FlaskClient):
    def submit(self, url, data=None, *, follow=True, **options):
        """Posts as a page's form does, with a CSRF token."""
        form = {"csrf_token": self.csrf_token(options.get("base_url")), **(data or {})}
        return self.post(url, data=form, follow_redirects=follow, **options)

    def csrf_token(self, base_url=None):
        page = self.get("/sign-in", base_url=base_url)
        return re.search(r'name="csrf_token" value="(.*?)"', page.text)[1]

    def sign_in(self, username, password=PASSWORD, url="/sign-in", **options):
        form = {"username": username, "password": password}
        return self.submit(url, form, follow=False, **options)

    def read(self, url):
        response = self.get(url)
        assert response.status_code == 200, text_of(response)
        return text_of(response)


class World:
    def __init__(self, app):
        self.app = app
        self.database = app.extensions["gradeline"].database
        with self.database.write() as session:
            self.users = {
                name: accounts.add_user(
                    session,
                    name,
                    f"The {name}",
                    password_hash=password_hash(),
                    is_admin=name == "admin",
                    actor_id=None,
                )
                for name in PEOPLE
            }
            self.course, self.other_course = (
                courses.add_course(session, title, zone, self.users[name], actor_id=None)
                for title, zone, name in [
                    ("Programming", "America/New_York", "instructor"),
                    ("Databases", "UTC", "outsider"),
                ]
            )
            for name, role in [("student", "student"), ("classmate", "student"), ("ta", "ta")]:
                courses.add_member(
                    session, self.course, self.users[name], Role(role), actor_id=None
                )
        self.assignment = assignments.add_assignment(
            self.database, self.course.id, read_assignment(FOLDER), actor_id=None
        )
        self.course_url = f"/courses/{self.course.id}"
        self.assignment_url = f"/assignments/{self.assignment.id}"
        self._uploads = 0

    def browser(self, name=None):
        """Signed in as that person, or a stranger's."""
        browser = Browser(self.app, self.app.response_class)
        if name in self.users:
            with self.database.write() as session, browser.session_transaction() as cookie:
                cookie["sign_in"] = credentials.start_sign_in(session, self.users[name])
        return browser

    def program(self, name=None):
        """A client with that person's API token, or with none."""
        client = self.app.test_client()
        if name in self.users:
            with self.database.write() as session:
                token = credentials.add_token(session, self.users[name].id, "test")
            client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return client

    def set_deadline(self, due_at):
        with self.database.write() as session:
            assignments.set_deadline(session, self.assignment.id, due_at, actor_id=None)

    def hand_in(self, name="student", graded_as=None):
        self._uploads += 1
        work = {"Meter.java": f"class Meter {{}} // {self._uploads}".encode()}
        submission = submit(
            self.database,
            assignment_id=self.assignment.id,
            user_id=self.users[name].id,
            uploads=list(work.items()),
            files=work,
            arrived_at=utc_now(),
        )
        if graded_as:
            self.grade_next(graded_as)
        return submission

    def grade_next(self, outcome):
        """Does a worker's part for the first job in the queue, with a result chosen by the test."""
        with self.database.write() as session:
            job = leases.claim(session, "test", timedelta(minutes=1), Job.kind != CHECK)
        grader = SimpleNamespace(
            replenish=lambda: None, grade=lambda *arguments, **options: outcome
        )
        save = Grading(self.database, grader).run(job, Event())
        with self.database.write() as session:
            assert leases.finish(session, job.token)
            save(session)
