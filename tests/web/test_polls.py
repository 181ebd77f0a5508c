"""The short way by which a waiting author learns their place gives only what the guard would."""

from datetime import timedelta

from gradeline_server.accounts.models import ApiToken, SignIn, User
from gradeline_server.assignments.models import Assignment
from gradeline_server.courses.models import Course, Member
from gradeline_server.database import utc_now
from gradeline_server.deadlines.models import Override
from gradeline_server.exams.models import Exam
from gradeline_server.jobs import leases
from gradeline_server.jobs.models import Job
from gradeline_server.operations.models import SiteFlag
from gradeline_server.submissions.models import Submission, TeamMember
from sqlalchemy import delete, insert, update

from tests.web.support import counted_queries, result, text_of


def poller(world, name, submission):
    browser, program = world.browser(name), world.program(name)
    path = f"/submissions/{submission.id}"
    return lambda: (browser.get(f"{path}/state"), program.get(f"/api{path}"))


def change(world, *statements):
    with world.database.write() as session:
        for statement in statements:
            session.execute(statement)


def test_an_author_gets_what_staff_get_in_three_queries(world):
    change(world, delete(Job))
    world.hand_in("classmate")
    sent = world.hand_in("student")
    author, staff = poller(world, "student", sent), poller(world, "ta", sent)

    def expect(status, place, words):
        with counted_queries(world) as queries:
            page, reply = author()
        assert len(queries) == 2 * 3
        assert (reply.json["status"], reply.json["place"]) == (status, place)
        assert words in text_of(page)
        their_page, their_reply = staff()
        assert (text_of(page), reply.json) == (text_of(their_page), their_reply.json)
        assert page.headers["Cache-Control"] == "no-store"

    expect("queued", 2, "Number 2 in the queue")
    world.grade_next(result())
    expect("queued", 1, "Next in the queue")
    with world.database.write() as session:
        leases.claim(session, "test", timedelta(minutes=1), Job.subject_id == sent.id)
    expect("running", None, "Grading your code")
    change(world, update(Submission).values(no_credit=True))
    page, reply = author()
    assert "for no credit" in text_of(page)
    assert reply.json["no_credit"]


def test_whoever_the_guard_refuses_learns_no_place(world):
    sent, later = world.hand_in("student"), utc_now() + timedelta(days=1)
    author, user_id = poller(world, "student", sent), world.users["student"].id
    keys = {"assignment_id": world.assignment.id, "user_id": user_id}

    def setting(model, name, value, usual):
        return [update(model).values({name: value})], [update(model).values({name: usual})]

    def adding(model, **values):
        return [insert(model).values(values)], [delete(model)]

    limits = (setting(each, "course_limit", [], None) for each in (SignIn, ApiToken))
    exam = {
        "address_ranges": ["10.0.0.0/8"],
        "editor_only": False,
        "no_paste": False,
        "made_at": later,
    }
    obstacles = [
        setting(User, "is_suspended", True, False),
        setting(Member, "is_held", True, False),
        setting(Course, "deleted_at", utc_now(), None),
        setting(Assignment, "opens_at", later, None),
        setting(TeamMember, "user_id", world.users["classmate"].id, user_id),
        [one + other for one, other in zip(*limits, strict=True)],
        adding(Override, **keys, opens_at=later),
        adding(Exam, assignment_id=world.assignment.id, **exam),
        adding(SiteFlag, name="maintenance", text="Back soon"),
    ]
    for block, unblock in obstacles:
        change(world, *block)
        assert all(each.status_code >= 300 for each in author()), block[0]
        change(world, *unblock)
        assert all(each.status_code == 200 for each in author()), block[0]
    assert [each.status_code for each in poller(world, "classmate", sent)()] == [403, 403]
