"""The submission plugins of Eclipse and BlueJ, against the server."""

import io
import re
from datetime import timedelta
from urllib.parse import urlsplit
from xml.etree import ElementTree

from gradeline_pipeline import read_assignment
from gradeline_server.accounts.credentials import add_token
from gradeline_server.accounts.suspension import set_suspended
from gradeline_server.assignments.models import Assignment
from gradeline_server.assignments.services import add_assignment
from gradeline_server.courses.models import Course
from gradeline_server.database import utc_now
from gradeline_server.exams.models import Exam
from gradeline_server.teams.models import Forming, TeamRule
from gradeline_server.web.transfers import zipped

from tests.teams.support import submissions_of
from tests.web.support import PASSWORD, on_sqlite, text_of

pytestmark = on_sqlite
WORK = zipped({"src/Meter.java": b"class Meter {}"})


def addresses(world, name):
    found = re.findall(r"http://localhost(/ide/\S+/\w+)", world.browser(name).read("/account/ide"))
    return dict(zip(("eclipse", "bluej"), found, strict=True))


def send(world, work=WORK, **fields):
    usual = {"u": "student", "p": PASSWORD, "a": world.assignment.id, "course": world.course.id}
    form = usual | fields | {"file1": (io.BytesIO(work), "project.zip")}
    reply = world.app.test_client().post("/ide/submit", data=form)
    assert (reply.status_code, reply.mimetype) == (200, "text/html")
    assert reply.data.isascii()
    return text_of(reply)


def change(world, model, id, **values):
    with world.database.write() as session:
        for name, value in values.items():
            setattr(session.get_one(model, id), name, value)


def test_the_list_has_only_ones_own_open_assignments(world):
    def add(course, title, **dates):
        folder = read_assignment({"assignment.toml": f"title='{title}'\nmanual_points=1".encode()})
        added = add_assignment(world.database, course.id, folder, actor_id=None)
        change(world, Assignment, added.id, **dates)

    past, future = utc_now() - timedelta(days=1), utc_now() + timedelta(days=1)
    add(world.course, '#I/O <"é">')
    add(world.course, "Unopened", opens_at=future)
    add(world.course, "Closed", due_at=past, closes_at=past)
    add(world.other_course, "Elsewhere")
    stranger = world.browser()
    for name in ("instructor", "student"):
        own = addresses(world, name)
        root = ElementTree.fromstring(stranger.get(own["eclipse"]).data)
        named = [each.get("name") for each in root.iterfind(".//{*}assignment")]
        assert named == ["Meter", "I-O <'é'>"]
        assert re.findall(r'"(.*)" {', stranger.get(own["bluej"]).text) == ["Programming", *named]
    transport = root.find(".//{*}transport")
    assert urlsplit(transport.get("uri")).path == "/ide/submit"
    assert [each.get("name") for each in transport] == ["u", "p", "a", "course", "file1"]
    assert stranger.get(own["eclipse"].replace("/ide/", "/ide/W")).status_code == 404
    with world.database.write() as session:
        set_suspended(session, world.users["student"].id, True, actor_id=world.users["admin"].id)
    assert stranger.get(own["eclipse"]).status_code == 404
    assert "Not submitted" in send(world)


def test_a_password_or_ones_own_token_submits(world):
    with world.database.write() as session:
        token = add_token(session, world.users["student"].id, "Eclipse")
        limited = add_token(session, world.users["student"].id, "LMS", [world.other_course.id])
    assert "submission 1 for Meter" in send(world, partners="${partners}")
    assert "submission 2" in send(world, zipped({"Meter.java": b"class Meter { }"}), p=token)
    assert "belongs to student" in send(world, u="classmate", p=token)
    assert "nothing here" in send(world, p=limited)
    assert "nothing here" in send(world, u="outsider")
    assert "nothing here" in send(world, course=world.other_course.id)
    assert "named no assignment" in send(world, a="Meter")
    assert "Meter.java" in send(world, zipped({"Other.java": b"class Other {}"}))
    assert "too much" in send(world, bytes(60_000_000))
    assert all("API token" in send(world, p="wrong") for _ in range(5))
    assert "Too many wrong passwords" in send(world)
    assert len(submissions_of(world, "student")) == 2


def test_bluejs_form_lacks_its_closing_dashes(world):
    fields = {"u": "student", "p": PASSWORD, "a": world.assignment.id, "course": world.course.id}
    parts = [f'name="{name}"\r\n\r\n{value}'.encode() for name, value in fields.items()]
    parts.append(b'name="file1"; filename="project.zip"\r\n\r\n' + WORK)
    body = b"".join(b"--b\r\nContent-Disposition: form-data; " + it + b"\r\n" for it in parts)
    reply = world.app.test_client().post(
        "/ide/submit", data=body + b"--b\r\n", content_type="multipart/form-data; boundary=b"
    )
    assert "submission 1" in text_of(reply)


def test_the_rules_of_deadlines_exams_and_courses_hold(world):
    id, now = world.assignment.id, utc_now()
    change(world, Assignment, id, opens_at=now + timedelta(days=1))
    assert "nothing here" in send(world)
    past = now - timedelta(days=1)
    change(world, Assignment, id, opens_at=None, due_at=past, closes_at=past)
    assert "The deadline was" in send(world)
    change(world, Assignment, id, due_at=None, closes_at=None)
    with world.database.write() as session:
        terms = {"editor_only": True, "no_paste": False, "made_at": now}
        session.add(Exam(assignment_id=id, address_ranges=["192.0.2.0/24"], **terms))
    assert "only in the places" in send(world)
    change(world, Exam, id, address_ranges=[], time_limit_minutes=30)
    assert "haven't started" in send(world)
    change(world, Exam, id, time_limit_minutes=None)
    assert "editor" in send(world)
    change(world, Course, world.course.id, archived=True)
    assert "archived" in send(world)
    assert not submissions_of(world, "student")


def test_a_partner_is_only_invited(world):
    assert "works alone" in send(world, partners="classmate")
    with world.database.write() as session:
        rule = {"max_size": 2, "formed_by": Forming.STUDENTS}
        session.add(TeamRule(assignment_id=world.assignment.id, **rule))
    assert "${partners}" in world.browser().get(addresses(world, "student")["eclipse"]).text
    reply = send(world, partners="Classmate, student <b>nobody")
    assert "classmate is invited" in reply
    assert "<b>nobody is not in your team" in reply
    assert not submissions_of(world, "classmate")
    answer = {"other": world.users["student"].id, "choice": "accept"}
    world.browser("classmate").submit(f"{world.assignment_url}/team/answer", answer)
    assert submissions_of(world, "classmate") == submissions_of(world, "student") != []
