"""Limits on attempts, the student's choice, staff's uploads, and changed required files."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import g
from gradeline_server.accounts.models import User
from gradeline_server.courses.models import Role
from gradeline_server.database import utc_now
from gradeline_server.deadlines.policy import Rate, TimeRate
from gradeline_server.mail.models import Mail
from gradeline_server.mail.server import MailServer, set_mail_server
from gradeline_server.refusal import Refusal
from gradeline_server.submissions.intake import hand_in
from gradeline_server.web.access import Visit
from sqlalchemy import select

from tests.web.deadline_support import extend, hours, join, post, score, sent_at, set_rules
from tests.web.support import GRADER_ERROR, files, folder_zip, result, text_of


@pytest.mark.parametrize("limit", [{"attempts": 3}, {"energy": {"charges": 3}}], ids=str)
def test_a_team_cannot_race_past_a_limit_and_a_grader_error_is_free(world, limit):
    set_rules(world, **limit)
    join(world, "classmate", world.hand_in("student", result()))
    programs = [world.program(name) for name in ("student", "classmate") * 3]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda program: post(world, program), programs))
    assert sorted(each.status_code for each in replies) == [201] * 2 + [422] * 4
    page = world.browser("student").get(world.assignment_url)
    assert "none left" in page.text or "One charge comes back in" in page.text
    assert 'type="file"' not in page.text
    world.grade_next(GRADER_ERROR)
    assert [post(world, programs[0]).status_code for _ in range(2)] == [201, 422]
    assert post(world, world.program("ta")).status_code == 201


def test_further_attempts_cost_what_the_page_said(world):
    set_rules(world, attempts=1, excess_penalty=Rate(amount=5))
    student, program = world.browser("student"), world.program("student")
    assert "It uses your last free attempt" in student.read(world.assignment_url)
    world.hand_in("student", result(70))
    assert "1 attempt over the 1 allowed: it loses 5 points" in student.read(world.assignment_url)
    assert post(world, program).status_code == 201
    world.grade_next(result(80))
    assert score(world) == 75
    extend(world, "student", attempts=3)
    assert score(world) == 80 and "1 of 3 attempts left" in student.read("/")


def test_a_double_click_on_the_last_attempt_is_no_refusal(world, monkeypatch):
    set_rules(world, attempts=1)
    now = utc_now()
    monkeypatch.setattr("gradeline_server.web.guard.utc_now", lambda: now)
    url, program = f"/api{world.assignment_url}/submissions", world.program("student")
    first, second = (program.post(url, data=files(("Meter.java", b"class A {}"))) for _ in "12")
    assert (second.status_code, second.json) == (201, first.json)


def test_the_student_chooses_until_the_close_and_staff_after_it(world):
    worse, better = sent_at(world, -3, 40), sent_at(world, -3, 90)
    error, student = world.hand_in("student", GRADER_ERROR), world.browser("student")

    def choose(submission, browser=student):
        return text_of(browser.submit(f"/submissions/{submission.id}/choose"))

    assert "doesn't let anyone choose" in choose(worse)
    set_rules(world, due=1, counting="chosen")
    assert "and has a score can count" in choose(error) and score(world) == 90
    assert "Counts Chosen" in choose(worse) and score(world) == 40
    set_rules(world, due=-1, counting="chosen")
    assert "your choice stands" in choose(better) and score(world) == 40
    assert "now the one that counts" in choose(better, world.browser("ta")) and score(world) == 90


def test_staff_submit_for_a_student_past_every_limit(world):
    set_rules(world, due=-5, closes=-4, attempts=1, late_penalty=TimeRate(amount=10))
    sent_at(world, -6, 20)

    def send(content, actor="ta", student="student", **options):
        with world.app.test_request_context():
            g.visit = Visit(utc_now(), world.users[actor], course=world.course, role=Role(actor))
            uploads = [("Meter.java", content)]
            return hand_in(world.assignment, uploads, on_behalf_of=world.users[student], **options)

    for wrong in ({"actor": "student"}, {"student": "outsider"}, {"as_of": hours(1)}):
        with pytest.raises(Refusal):
            send(b"class A {}", **wrong)
    submission = send(b"class A {}")
    world.grade_next(result(80))
    assert score(world) == 70
    assert "The ta submitted this" in world.browser("student").read(f"/submissions/{submission.id}")
    send(b"class B {}", as_of=hours(-6))
    world.grade_next(result(80))
    assert score(world) == 80
    assert "submitted for student" in world.browser("instructor").read(f"{world.course_url}/audit")


def test_students_whose_work_lacks_a_newly_required_file_are_told_once(world):
    url, student = f"/api{world.assignment_url}/submissions", world.browser("student")
    both = [("Meter.java", b"class Meter {}"), ("src/coin.java", b"class Coin {}")]
    world.hand_in("student"), world.hand_in("ta")
    world.program("classmate").post(url, data=files(*both))
    with world.database.write() as session:
        server = MailServer(host="localhost", sender="grader@example.edu")
        set_mail_server(session, server, actor_id=None)
        for name, user in world.users.items():
            session.get_one(User, user.id).email = f"{name}@example.edu"
    for title in (b"Meter", b"Meters"):
        toml = b'title = "%s"\nmanual_points = 1\nrequired_files = ["Meter.java", "Coin.java"]'
        changed = folder_zip({"assignment.toml": toml % title})
        world.browser("instructor").submit(f"{world.assignment_url}/versions", changed)
    with world.database.read() as session:
        (mail,) = session.scalars(select(Mail))
    assert mail.recipient == "student@example.edu" and "no file named Coin.java." in mail.body
    assert "no file named Coin.java" in student.read(world.assignment_url)
    assert "other files" not in world.browser("classmate").read(world.assignment_url)
    world.program("student").post(url, data=files(*both))
    assert "other files" not in student.read(world.assignment_url)
