"""Submitting for a student, the summary at a deadline, and the groups of tabs."""

import re
from datetime import timedelta

from gradeline_server.database import utc_now
from gradeline_server.summaries.sending import PATIENCE, send_due

from tests.marking.support import hand_in, mails, prepare
from tests.people.support import change
from tests.staff.support import grade_of, work_off
from tests.web.support import files, on_sqlite, result, text_of

HOUR = timedelta(hours=1)


@on_sqlite
def test_an_instructor_submits_for_a_student_after_the_close(world):
    prepare(world)
    world.set_deadline(utc_now() - HOUR)
    url, instructor = f"{world.assignment_url}/submit-for", world.browser("instructor")
    for form, refusal in [
        ({"student": "ta"}, "No student of this course"),
        ({"student": "outsider"}, "No student of this course"),
        ({"student": "student", "as_of": "2199-01-01T00:00"}, "has not come yet"),
    ]:
        assert refusal in text_of(instructor.submit(url, form | files(("Meter.java", b"worth 1"))))
    page = instructor.submit(url, {"student": "Student"} | files(("Meter.java", b"worth 7")))
    assert "The instructor submitted this on the student's behalf" in text_of(page)
    work_off(world)
    assert grade_of(world).score == 7 and "submitted work for you" in mails(world)[0].body
    assert "Submitted by staff" in world.browser("student").read(
        f"{world.assignment_url}/submissions"
    )

    program = world.program("instructor")
    for as_of, status in [("2020-05-01T12:00", 422), ("2020-05-01T12:00+02:00", 201)]:
        form = {"student": "classmate", "as_of": as_of} | files(("Meter.java", b"worth 2"))
        reply = program.post(f"/api{url}", data=form)
        assert reply.status_code == status
    found = world.program("classmate").get(f"/api/submissions/{reply.json['id']}").json
    assert found["by_staff"] and found["submitted_at"] == "2020-05-01T10:00:00Z"


def test_each_deadline_brings_one_summary(world):
    prepare(world)
    change(world, "instructor", email="head@example.edu")
    due, url = utc_now() + HOUR, f"{world.assignment_url}/summary"

    def sent_by(moment):
        for _ in range(2):
            send_due(world.database, "https://grades.example.edu", moment)
        return len(mails(world))

    world.set_deadline(due - 2 * HOUR)
    instructor = world.browser("instructor")
    instructor.submit(url, {"wanted": "yes"})
    assert sent_by(due) == 0
    world.set_deadline(due + HOUR)
    hand_in(world, result=result(64))
    world.hand_in("classmate")
    assert sent_by(due) == sent_by(due + HOUR) == 0
    assert sent_by(due + HOUR + 2 * PATIENCE) == 1
    assert "Submitted: 2 of 2 students\nStill in the queue: 1" in mails(world)[0].body
    assert "median 64" in mails(world)[0].body and "1 of 2:" in mails(world)[0].body

    world.set_deadline(due + 1.5 * HOUR)
    assert sent_by(due + 3 * HOUR) == 1
    world.set_deadline(due + 9 * HOUR)
    assert (sent_by(due + 8 * HOUR), sent_by(due + 99 * HOUR)) == (1, 2)
    instructor.submit(url, {"wanted": "no"})
    world.set_deadline(due + 100 * HOUR)
    assert sent_by(due + 200 * HOUR) == 2


@on_sqlite
def test_every_tab_of_the_staff_is_two_clicks_away_and_marks_itself(world):
    browser = world.browser("instructor")

    def links(url, kind):
        nav = re.search(rf'<nav class="{kind}".*?</nav>', browser.get(url).text, re.DOTALL)
        return dict(re.findall(r'href="(.*?)"(?: aria-current="(\w+)")?', nav[0]))

    groups = links(world.assignment_url, "tabs")
    assert len(groups) == 5
    for group in groups:
        for tab in links(group, "subtabs"):
            assert links(tab, "tabs")[group] and links(tab, "subtabs")[tab] == "page"

    course, assignment = world.course_url, world.assignment_url
    for url, kind, tab in [
        (f"{course}/roster", "tabs", f"{course}/members"),
        (f"{course}/gradebook/settings", "tabs", f"{course}/gradebook"),
        (f"{course}/assignments/new", "tabs", course),
        (f"{assignment}/grade/{world.users['student'].id}", "subtabs", f"{assignment}/scores"),
    ]:
        assert [each for each, mark in links(url, kind).items() if mark] == [tab]
