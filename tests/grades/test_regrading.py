"""A regrade from its preview to its undoing."""

from datetime import timedelta

import pytest
from gradeline_sdk import Result
from gradeline_server.assignments.models import Assignment
from gradeline_server.assignments.services import add_assignment
from gradeline_server.checks.services import CHECK
from gradeline_server.courses.models import Course
from gradeline_server.database import utc_now
from gradeline_server.deadlines.policy import Policy, TimeRate
from gradeline_server.jobs.models import Job
from gradeline_server.marking.models import Kind, Mark, Sheet
from gradeline_server.submissions.models import Submission
from gradeline_server.teams.models import Forming
from gradeline_server.teams.regrouping import regroup
from gradeline_server.teams.settings import set_rule
from sqlalchemy import func, select

from tests.grades.support import folder, grade_of, hidden_field, publish, scored, work
from tests.web.support import GRADER_ERROR, on_sqlite, text_of


def start(world, browser):
    return browser.submit(f"{world.assignment_url}/regrades", follow=False).location


def apply(browser, url, seen=None, **options):
    seen = seen or hidden_field(browser.get(url), "seen")
    return text_of(browser.submit(f"{url}/apply", {"seen": seen, **options}))


def scores(world):
    return [grade_of(world, name, staff=True).score for name in ("student", "classmate")]


def mark_by_hand(world, submission, points):
    own, now = {"submission_id": submission.id, "assignment_id": world.assignment.id}, utc_now()
    with world.database.write() as session:
        session.add(Sheet(**own, team_id=submission.team_id, changed_at=now, finished_at=now))
        session.flush()
        author_id = world.users["ta"].id
        session.add(
            Mark(**own, kind=Kind.DEDUCTION, points=points, author_id=author_id, changed_at=now)
        )


def test_a_preview_is_secret_until_applied_and_can_be_undone(world):
    publish(world)
    instructor, colleague = world.browser("instructor"), world.browser("admin")
    assert "Nobody has submitted" in text_of(instructor.submit(f"{world.assignment_url}/regrades"))
    first = world.hand_in("student", scored(50, "adds"))
    world.hand_in("student", scored(60, "rolls over"))
    world.hand_in("classmate", scored(90))
    student, program = world.browser("student"), world.program("student")

    def seen_by_student():
        pages = (
            f"/submissions/{first.id}",
            f"{world.assignment_url}/submissions",
            world.course_url,
        )
        replies = (f"/api/submissions/{first.id}", f"/api{world.course_url}/grades")
        return [*map(student.read, pages), *(program.get(each).json for each in replies)]

    before = seen_by_student()
    url = start(world, instructor)
    assert start(world, colleague) == url
    new = {1: scored(77), 2: scored(60, "rolls over"), 3: scored(70, "stops at zero")}
    work(world, new.get, most=2)
    assert instructor.get(f"{url}/progress").json == {"done": 2, "over": False}
    assert "isn't ready" in apply(instructor, url, "early") and seen_by_student() == before
    work(world, new.get)
    preview = instructor.read(url)
    assert "The classmate 90 70 : the new report −20 Now fails: stops at zero" in preview
    assert "The student 60 77 : the new report +17 No longer fails: adds" in preview
    assert "Submission 1 counts in place of 2." in preview
    assert "The student 60" not in instructor.read(f"{url}?who=lose")
    assert seen_by_student() == before and scores(world) == [60, 90]

    seen = hidden_field(colleague.get(url), "seen")
    assert "Applied." in apply(instructor, url) and scores(world) == [77, 70]
    assert "The instructor has already applied" in apply(colleague, url, seen)
    assert "grade of classmate from 90 into 70" in instructor.read(f"{world.course_url}/audit")
    assert "Undone by" in text_of(instructor.submit(f"{url}/undo"))
    assert seen_by_student() == before and scores(world) == [60, 90]

    url = start(world, instructor)
    work(world, new.get)
    assert "1 of the 3 submissions kept" in apply(instructor, url, never_lower="on")
    assert scores(world) == [77, 90]


@on_sqlite
def test_manual_points_survive_and_never_lowering_heeds_them(world):
    publish(world, points=80, manual=20)
    by_hand = {"points": 80, "manual": 20}
    world.hand_in("student", scored(50, **by_hand))
    mark_by_hand(world, world.hand_in("student", scored(60, **by_hand)), -5)
    mark_by_hand(world, world.hand_in("classmate", scored(40, **by_hand)), -2)
    instructor = world.browser("instructor")
    url = start(world, instructor)
    work(world, lambda upload: scored({1: 65, 2: 60, 3: 45}[upload], **by_hand))
    preview = instructor.read(url)
    assert "in place of 2. It has yet to be graded by hand." in preview
    assert "For 1 student, a submission would count that nobody has graded" in preview
    apply(instructor, url, never_lower="on")
    assert scores(world) == [75, 63]


@on_sqlite
def test_a_smaller_maximum_is_no_loss_but_an_unusable_upload_is(world):
    publish(world)
    world.hand_in("student", scored(80))
    world.hand_in("classmate", scored(80))
    publish(world, points=50)
    instructor = world.browser("instructor")
    url = start(world, instructor)
    work(world, {1: scored(45, points=50), 2: Result(status="rejected", max_score=50)}.get)
    assert "80 / 100 45 / 50 : the new report +5" in instructor.read(url)
    losses = instructor.read(f"{url}?who=lose")
    assert "can't use the upload" in losses and "Now fails: adds; rolls over; stops" in losses
    apply(instructor, url, never_lower="on")
    assert scores(world) == [45, 80]
    exported = instructor.get(f"{world.course_url}/gradebook.csv").text
    assert ",40,80,,Meter: scaled from 80/100" in exported


@on_sqlite
def test_grader_errors_keep_their_results_and_can_be_tried_again(world):
    publish(world)
    world.hand_in("student", scored(50))
    world.hand_in("classmate", GRADER_ERROR)
    instructor, listed = world.browser("instructor"), f"{world.assignment_url}/scores"
    url = start(world, instructor)
    work(world, {1: GRADER_ERROR, 2: scored(70)}.get)
    assert f"Submission 1 by The student : {GRADER_ERROR.message}" in instructor.read(url)
    assert "1 submission has a grader error" in instructor.read(listed)
    assert "by The classmate" in instructor.read(listed)
    seen = hidden_field(instructor.get(url), "seen")
    instructor.submit(f"{url}/refresh")
    work(world, {1: GRADER_ERROR}.get)
    assert "has just changed" in apply(instructor, url, seen)
    apply(instructor, url)
    assert scores(world) == [50, 70] and "grader error" not in instructor.read(listed)
    instructor.submit(f"{url}/undo")
    assert scores(world) == [50, 70]


@on_sqlite
def test_what_happens_meanwhile(world):
    publish(world)
    first = world.hand_in("student", scored(90))
    instructor = world.browser("instructor")
    outdated = start(world, instructor)
    publish(world, title="Meter, mended")
    assert "A later version has been published" in apply(instructor, outdated, "any")
    url = start(world, instructor)
    assert "Discarded by" in instructor.read(outdated)
    with world.database.read() as session:
        assert session.scalar(select(func.count(Job.id)).where(Job.kind != CHECK)) == 1

    work(world, lambda upload: scored(80))
    instructor.submit(f"/submissions/{first.id}/regrade")
    world.grade_next(scored(95))
    world.hand_in("classmate", scored(30))
    assert "would now lose more" in apply(instructor, url) and scores(world) == [95, 30]
    assert "Applied." in apply(instructor, url) and scores(world) == [80, 30]

    later = start(world, instructor)
    work(world, lambda upload: scored(85))
    apply(instructor, later)
    assert "Undo that one first" in text_of(instructor.submit(f"{url}/undo"))
    instructor.submit(f"/submissions/{first.id}/regrade")
    world.grade_next(scored(86))
    instructor.submit(f"{later}/undo")
    assert scores(world) == [86, 30]


@on_sqlite
def test_late_days_that_another_assignment_needs_are_a_loss(world):
    publish(world)
    first, now = world.assignment, utc_now()
    sent = [world.hand_in("student", scored(score)) for score in (70, 60)]
    world.assignment = add_assignment(world.database, world.course.id, folder(), actor_id=None)
    sent.append(world.hand_in("student", scored(90)))
    policy = Policy(late_penalty=TimeRate(amount=30)).model_dump_json()
    with world.database.write() as session:
        session.get_one(Course, world.course.id).late_days = 1
        for each, days_ago in [(first, 20), (world.assignment, 10)]:
            stored = session.get_one(Assignment, each.id)
            stored.due_at, stored.closes_at = now - timedelta(days_ago), now
            stored.policy_json = policy
        for each, days_ago in zip(sent, (21, 19.5, 9.5), strict=True):
            session.get_one(Submission, each.id).submitted_at = now - timedelta(days_ago)
    assert grade_of(world).score == 90
    instructor = world.browser("instructor")
    url = start(world, instructor)
    work(world, {1: scored(70), 2: scored(75)}.get)
    assert "spends late days that another assignment needs" in instructor.read(f"{url}?who=lose")
    apply(instructor, url, never_lower="on")
    assert grade_of(world).score == 90


@pytest.mark.parametrize("moment", ["waiting", "ready", "applied"])
@on_sqlite
def test_those_who_leave_a_team_stay_in_its_regrade(world, moment):
    publish(world)
    instructor, actor = world.browser("instructor"), {"actor_id": world.users["instructor"].id}
    pair = [world.users[who].id for who in ("student", "classmate")]
    with world.database.write() as session:
        set_rule(session, world.assignment, Forming.STAFF, 2, **actor)
        regroup(session, world.assignment, [pair], **actor)
    world.hand_in("student", scored(50))

    def split_if(now):
        if now == moment:
            with world.database.write() as session:
                apart = [pair[:1], pair[1:]]
                regroup(session, world.assignment, apart, leavers_keep_work=True, **actor)

    url = start(world, instructor)
    split_if("waiting")
    work(world, lambda upload: scored(80))
    split_if("ready")
    assert scores(world) == [50, 50]
    apply(instructor, url)
    split_if("applied")
    assert scores(world) == [80, 80]
    assert instructor.get(f"{url}/progress").json["done"] == 2
    instructor.submit(f"{url}/undo")
    assert scores(world) == [50, 50]
