"""Times, extensions and late days, through the pages and the API."""

import re
from datetime import UTC, datetime

from gradeline_pipeline import read_assignment
from gradeline_sdk import Visibility
from gradeline_server.accounts.services import set_may_create_courses
from gradeline_server.assignments.models import Assignment
from gradeline_server.assignments.services import add_assignment
from gradeline_server.courses import sections
from gradeline_server.deadlines.policy import Policy, TimeRate
from gradeline_server.deadlines.schedules import schedule_of

from tests.web.deadline_support import extend, hours, join, post, score, sent_at, set_rules, work
from tests.web.support import FOLDER, SECRET, folder_zip, result, text_of

TEN_A_DAY = TimeRate(amount=10)
SETTINGS = {
    "opens_at": "2029-10-25T09:00",
    "due_at": "2029-11-02T23:59",
    "closes_at": "2029-11-04T01:30",
    "grace_minutes": "5",
    "late_penalty-amount": "2.5",
    "late_penalty-percent": "True",
    "late_penalty-every": "6",
    "late_penalty-unit": "hour",
    "attempts": "4",
    "charges": "3",
    "counting": "last",
}


def stored(world, assignment_id=None):
    with world.database.read() as session:
        return session.get_one(Assignment, assignment_id or world.assignment.id)


def form_in(page):
    """What a browser would send of an untouched form."""
    inputs = re.findall(r"<input[^>]*>", page.text)
    sent = [it for it in inputs if " checked" in it or not re.search("checkbox|radio", it)]
    pairs = [re.search(r'name="(.*?)".*value="(.*?)"', each) for each in sent]
    selected = re.findall(r'<select[^>]* name="(.*?)".*?<option selected value="(.*?)"', page.text)
    return dict([each.groups() for each in pairs if each] + selected)


def test_settings_are_checked_kept_logged_and_copied(world):
    instructor, url = world.browser("instructor"), f"{world.assignment_url}/settings"
    assert "01:30 happens twice" in text_of(instructor.submit(url, SETTINGS))
    form = SETTINGS | {"closes_at-meaning": "2029-11-04T06:30:00+00:00"}
    for mistake, message in [
        ({"closes_at": ""}, "A late penalty needs a close"),
        ({"closes_at": "2029-11-01T00:00"}, "The close is before the deadline"),
        ({"opens_at": "2029-11-03T00:00"}, "due before it opens"),
        ({"attempts": "0"}, "whole number from 1"),
        ({"attempts": "9" * 400}, "whole number from 1"),
        ({"attempts": "", "excess_penalty-amount": "1"}, "needs the number of attempts"),
        *(({"early_bonus-amount": it}, "such as 2.5") for it in ("-1", "nan", "inf", "2,5")),
    ]:
        assert message in text_of(instructor.submit(url, form | mistake))
    assert stored(world).due_at is None
    page = instructor.submit(url, form)
    policy = Policy(
        late_penalty={"amount": 2.5, "percent": True, "every": 6, "unit": "hour"},
        grace_minutes=5,
        attempts=4,
        energy={},
        counting="last",
        no_credit_runs=False,
    )
    assert instructor.submit(url, form_in(page)).status_code == 200
    assert stored(world).policy == policy
    assert stored(world).closes_at == datetime(2029, 11, 4, 6, 30, tzinfo=UTC)
    log = instructor.read(f"{world.course_url}/audit")
    assert log.count("late penalty from none to 2.5% of the maximum score for every 6 hours") == 1

    instructor.submit(f"{world.course_url}/accommodations", {"late_days": "3"})
    with world.database.write() as session:
        set_may_create_courses(session, world.users["instructor"].id, True, actor_id=None)
    url = f"{world.course_url}/copy?first_day=2030-03-01"
    listed = instructor.submit(url, form_in(instructor.get(url)))
    copy = stored(world, int(re.search(r'/assignments/(\d+)"', listed.text)[1]))
    assert (copy.policy, copy.course.late_days) == (policy, 3)
    times = [f"{each:%m-%d %H:%M}" for each in (copy.opens_at, copy.due_at, copy.closes_at)]
    assert times == ["02-21 14:00", "03-02 04:59", "03-03 06:30"]


def test_saving_the_settings_keeps_a_deadlines_seconds(world):
    world.set_deadline(due_at := datetime(2040, 1, 5, 4, 59, 59, tzinfo=UTC))
    instructor, url = world.browser("instructor"), f"{world.assignment_url}/settings"
    instructor.submit(url, form_in(instructor.get(url)) | {"attempts": "2"})
    assert (stored(world).due_at, stored(world).policy) == (due_at, Policy(attempts=2))


def test_nothing_of_an_assignment_shows_before_it_opens(world):
    submission = world.hand_in("student", result())
    set_rules(world, opens=1)
    student, program = world.browser("student"), world.program("student")
    named = {"course": world.course, "assignment": world.assignment, "submission": submission}
    addresses = world.app.url_map.bind("localhost")
    for rule in world.app.url_map.iter_rules():
        if "GET" in rule.methods and rule.arguments and rule.arguments <= named.keys():
            url = addresses.build(rule.endpoint, {name: named[name] for name in rule.arguments})
            reply = (program if url.startswith("/api/") else student).get(url)
            assert reply.status_code == 404 or rule.arguments == {"course"}, url
            assert b"Meter" not in reply.data, url
    assert "Meter" not in student.read("/")
    assert post(world, program).status_code == 404
    assert "Hidden from students until" in world.browser("ta").read(world.assignment_url)
    extend(world, "student", opens_at=hours(-1))
    assert "Meter" in student.read("/") and post(world, program).status_code == 201
    assert world.browser("classmate").get(world.assignment_url).status_code == 404

    form = folder_zip() | {"opens_at": "2100-01-01T09:00"}
    made = world.browser("instructor").submit(f"{world.course_url}/assignments/new", form)
    assert (made.status_code, student.get(made.request.path).status_code) == (200, 404)


def test_extensions_correct_scores_at_once_and_staff_see_them(world):
    set_rules(world, due=-60, closes=-1, late_penalty=TEN_A_DAY)
    team = sent_at(world, -30, 90)
    assert (score(world), score(world, "classmate")) == (70, 0)
    student, instructor, ta = map(world.browser, ("student", "instructor", "ta"))
    assert "0 / 100 Missing" in world.browser("classmate").read("/")
    assert "Counts Late Late by 2 days: −20" in student.read(f"{world.assignment_url}/submissions")

    own, classmate = (world.users[name].id for name in ("student", "classmate"))
    instructor.submit(f"{world.course_url}/accommodations/{classmate}", {"days": "1"})
    assert (score(world), score(world, "classmate")) == (70, None)
    join(world, "classmate", team)
    assert (score(world), score(world, "classmate")) == (80, 80)

    with world.database.write() as session:
        sections.place(session, world.course.id, {own: ["Lab"], world.users["ta"].id: ["Lab"]})
        lab = sections.ids_of(session, world.course.id, own)[0]
    url = f"{world.assignment_url}/extensions"
    instructor.submit(f"{url}/sections/{lab}", {"due_at": "2100-01-05T12:00"})
    assert "90 / 100" in student.read("/") and "5 Jan 2100" in student.read(world.assignment_url)
    wrong = instructor.submit(f"{url}/students/{own}", {"opens_at": "2100-02-01T12:00"})
    assert "due before it opens" in text_of(wrong)
    listed = text_of(instructor.submit(f"{url}/students/{own}", {"due_at": "2100-01-09T12:00"}))
    assert re.search("classmate Due Sat 9 Jan 2100.* Accommodation Team.* Extension", listed)
    assert "The student" in ta.read(url) and "classmate" not in ta.read(url)
    assert "classmate" not in ta.read(f"{world.course_url}/accommodations")

    set_rules(world, due=24 * 365 * 100)
    with world.database.write() as session:
        assert schedule_of(session, stored(world), own).due_at >= stored(world).due_at
        sections.place(session, world.course.id, {own: [], world.users["ta"].id: []})
    assert "is removed" in text_of(instructor.submit(f"{url}/students/{own}"))
    log = instructor.read(f"{world.course_url}/audit")
    assert "extension of student from due Sat 9 Jan 2100, 12:00 EST to none" in log
    assert "accommodation of classmate from none to 1 extra day" in log


def test_late_days_go_to_the_submission_that_counts_in_the_order_of_deadlines(world):
    world.browser("instructor").submit(f"{world.course_url}/accommodations", {"late_days": "3"})
    student, first = world.browser("student"), world.assignment
    set_rules(world, due=-100, closes=5, late_penalty=TEN_A_DAY)
    sent_at(world, -101, 60), sent_at(world, -70, 60)
    assert "3 of 3 late days left" in student.read("/")
    sent_at(world, -70, 80)
    assert "1 of 3 late days left" in student.read("/") and score(world) == 80

    world.assignment = add_assignment(
        world.database, world.course.id, read_assignment(FOLDER), actor_id=None
    )
    set_rules(world, due=-30, closes=5, late_penalty=TEN_A_DAY)
    page = student.read(f"/assignments/{world.assignment.id}")
    assert "takes 1 late day if" in page and "after using 1 late day: it loses 10 points" in page
    team = sent_at(world, 0, 100)
    assert score(world) == 90
    cost = world.program("student").get(f"/api/assignments/{first.id}/cost").json
    assert (cost["late_days"], cost["late_days_left"], cost["costs_something"]) == (3, 0, True)
    assert cost["adjustments"] == [
        {"label": "Still late by 2 days after using 3 late days", "points": -20}
    ]
    assert "A later assignment is using those days" in " ".join(cost["sentences"])

    join(world, "classmate", team)
    assert (score(world), score(world, "classmate")) == (100, 100)
    assert "1 of 3 late days left" in world.browser("classmate").read("/")
    world.assignment, second = first, world.assignment
    sent_at(world, -40, 50, "classmate")
    assert score(world, "student", second) == 90
    extend(world, "student", due_at=hours(1))
    assert score(world, "classmate", second) == 100


def test_after_due_waits_for_the_last_extension(world):
    url = f"/submissions/{sent_at(world, -9, 73, visibility=Visibility.AFTER_DUE).id}"
    student, classmate = world.browser("student"), world.users["classmate"]
    set_rules(world, due=-2, closes=1)
    assert SECRET not in student.read(url)
    set_rules(world, due=-2, closes=-1)
    assert SECRET in student.read(url)
    extend(world, "classmate", due_at=hours(1))
    assert SECRET not in student.read(url) and "Withheld" in student.read("/")
    world.browser("instructor").submit(f"{world.course_url}/members/{classmate.id}/remove")
    assert SECRET in student.read(url)


def test_withheld_scores_show_nowhere_until_the_close(world):
    world.browser("instructor").submit(f"{world.course_url}/accommodations", {"late_days": "3"})
    set_rules(world, due=-2, closes=1, withhold_scores=True)
    submission = sent_at(world, -3, 73.57, visibility=Visibility.VISIBLE)
    sent_at(world, -1, 10)
    student, program = world.browser("student"), world.program("student")
    named = {"course": world.course, "assignment": world.assignment, "submission": submission}
    addresses = world.app.url_map.bind("localhost")
    urls = ["/", f"/submissions/{submission.id}/attachments/2"] + [
        addresses.build(rule.endpoint, {name: named[name] for name in rule.arguments})
        for rule in world.app.url_map.iter_rules()
        if "GET" in rule.methods and rule.arguments and rule.arguments <= named.keys()
    ]

    def leaks():
        replies = {it: (program if it.startswith("/api/") else student).get(it) for it in urls}
        secrets = rb"73\.57|73\.6%|0\.7357|Counts|" + SECRET.encode()
        return {url for url, reply in replies.items() if re.search(secrets, reply.data)}

    assert not leaks()
    assert "2 of 3 late days left" in student.read("/"), "3 would tell which one is the better"
    set_rules(world, due=-2, closes=-0.5, withhold_scores=True)
    assert leaks() >= {*urls[:2], world.course_url, f"/api/submissions/{submission.id}"}
    assert "3 of 3 late days left" in student.read("/")


def test_a_run_after_the_close_never_counts(world):
    set_rules(world, due=-1, attempts=1)
    student, program = world.browser("student"), world.program("student")
    assert "Submit for no credit" in student.read(world.assignment_url)
    assert "The deadline was" in post(world, program).json["message"]
    page = student.submit(f"{world.assignment_url}/submissions", work(no_credit="yes"))
    assert "It is for no credit" in text_of(page)
    world.grade_next(result(95))
    assert program.get(f"/api{page.request.path}").json["no_credit"] is True
    assert score(world) == 0
    extend(world, "student", due_at=hours(1))
    assert score(world) is None
    assert "still open to you" in post(world, program, no_credit="true").json["message"]
    assert post(world, program).status_code == 201
    set_rules(world, due=-1, no_credit_runs=False)
    assert post(world, world.program("classmate"), no_credit="true").status_code == 422
