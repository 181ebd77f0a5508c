"""Joining and leaving, the home page, and the end of a term."""

import re
from datetime import UTC, datetime, timedelta

from gradeline_pipeline import read_assignment
from gradeline_sdk import Visibility
from gradeline_server.accounts.services import set_may_create_courses
from gradeline_server.assignments.services import add_assignment
from gradeline_server.database import utc_now

from tests.web.support import FOLDER, counted_queries, files, result, text_of


def set_joining(world, joining):
    form = {"title": "Programming", "time_zone": "America/New_York", "joining": joining}
    return text_of(world.browser("instructor").submit(f"{world.course_url}/settings", form))


def add(world, due_at):
    folder = read_assignment(FOLDER)
    return add_assignment(world.database, world.course.id, folder, due_at, actor_id=None)


def test_a_code_lets_students_in_until_it_is_replaced(world):
    outsider, instructor = world.browser("outsider"), world.browser("instructor")
    assert "No course has that code" in text_of(outsider.submit("/join", {"code": "--"}))
    code = re.search(r"\w{4}-\w{4}-\w{4}", set_joining(world, "code"))[0]
    assert "Programming" not in outsider.read("/join")
    outsider.submit("/join", {"code": code.lower().replace("-", " ")})
    assert "Programming Student" in outsider.read("/")
    assert code not in outsider.read(world.course_url)
    instructor.submit("/join", {"code": code})
    assert "Programming Instructor" in instructor.read("/")
    assert "needs an instructor" in text_of(instructor.submit(f"{world.course_url}/leave"))
    outsider.submit(f"{world.course_url}/leave")
    instructor.submit(f"{world.course_url}/code")
    assert outsider.submit("/join", {"code": code}).status_code == 422
    assert outsider.get(world.course_url).status_code == 404


def test_only_an_open_course_can_be_joined_freely(world):
    world.hand_in("student", result(75))
    student, url = world.browser("student"), f"/join/{world.course.id}"
    student.submit(f"{world.course_url}/leave")
    assert student.submit(url).status_code == 404
    set_joining(world, "open")
    assert "Programming" in student.read("/join?q=gram")
    assert "75 / 100" in text_of(student.submit(url))
    assert "Programming" not in student.read("/join")
    world.browser("instructor").submit(f"{world.course_url}/archive")
    assert world.browser("outsider").submit(url).status_code == 404


def test_an_archived_course_is_read_and_not_changed(world):
    instructor, student = world.browser("instructor"), world.browser("student")

    def upload():
        url = f"/api{world.assignment_url}/submissions"
        return world.program("student").post(url, data=files(("Meter.java", b"class Meter {}")))

    instructor.submit(f"{world.course_url}/archive")
    assert "Programming" not in student.read("/")
    assert "Programming Archived" in student.read("/courses/past")
    assert "takes no more uploads" in student.read(world.assignment_url)
    assert "is archived" in upload().json["message"]
    assert "is archived" in set_joining(world, "open")
    instructor.submit(f"{world.course_url}/archive", {"undo": "y"})
    assert upload().status_code == 201


def test_a_deleted_course_is_gone_for_all_until_it_is_restored(world):
    submission = world.hand_in("student", result(75))
    instructor, student = world.browser("instructor"), world.browser("student")
    assert "Programming Deleted" in text_of(instructor.submit(f"{world.course_url}/delete"))
    for url in (world.course_url, world.assignment_url, f"/submissions/{submission.id}"):
        assert student.get(url).status_code == instructor.get(url).status_code == 404
    assert "Programming" not in student.read("/") + student.read("/courses/past")
    assert world.program("student").get("/api/courses").json["items"] == []
    assert student.submit(f"{world.course_url}/restore").status_code == 404
    instructor.submit(f"{world.course_url}/restore")
    assert "75 / 100" in student.read("/")
    assert "Restored the course" in instructor.read(f"{world.course_url}/audit")


def test_a_copy_keeps_clock_times_and_asks_about_a_skipped_one(world):
    world.set_deadline(datetime(2029, 9, 8, 3, 59, tzinfo=UTC))
    second = add(world, datetime(2029, 9, 16, 6, 30, tzinfo=UTC))
    add(world, None)
    world.hand_in("student", result(75))
    with world.database.write() as session:
        set_may_create_courses(session, world.users["instructor"].id, True, actor_id=None)
    instructor, url = world.browser("instructor"), f"{world.course_url}/copy?first_day=2030-03-01"
    form = dict(re.findall(r'name="(due_\d+)"[^>]* value="(.*?)"', instructor.get(url).text))
    assert list(form.values()) == ["2030-03-01T23:59", "2030-03-10T02:30"]
    form["title"] = "Spring"
    assert "02:30 is skipped" in text_of(instructor.submit(url, form))
    copy = instructor.submit(url, form | {f"due_{second.id}-meaning": "2030-03-10T07:30:00+00:00"})
    for deadline in ("1 Mar 2030, 23:59 EST", "10 Mar 2030, 03:30 EDT", "No deadline"):
        assert deadline in text_of(copy)
    assert "student" not in instructor.read(f"{copy.request.path}/members").split("sections")[1]
    assert "7 Sep 2029, 23:59 EDT" in instructor.read(world.course_url)


def test_home_shows_what_is_due_and_withholds_what_reports_do(world):
    student = world.browser("student")
    world.set_deadline(datetime(2100, 1, 5, 4, 59, tzinfo=UTC))
    world.hand_in("student", result(73, Visibility.AFTER_DUE))
    world.hand_in("classmate", result(91))
    assert "Due Assignment" in (page := student.read("/"))
    assert "Meter Programming Mon 4 Jan 2100, 23:59 EST Withheld" in page
    assert "73" not in page
    world.set_deadline(utc_now() - timedelta(days=1))
    assert re.search("Nothing is due.* Closed .* 73 / 100", student.read("/"))
    assert "Meter" not in world.browser("ta").read("/")

    with counted_queries(world) as few:
        student.read("/")
    for _ in range(3):
        world.assignment = add(world, None)
        world.hand_in("student", result(50))
    with counted_queries(world) as many:
        assert student.read("/").count("50 / 100") == 3
    assert len(many) == len(few)
