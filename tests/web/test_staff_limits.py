"""A TA who is limited to sections, and staff who view a course as a student."""

from datetime import timedelta

from gradeline_server.database import utc_now

from tests.web.support import GRADER_ERROR, SECRET, files, result, text_of
from tests.web.test_access import requests_of
from tests.web.test_rosters import send


def limit_ta(world, **form):
    send(world, "Username,Section\nstudent,Lab 1\nclassmate,Lab 2")
    world.browser("instructor").submit(f"{world.course_url}/members/{world.users['ta'].id}", form)


def test_no_page_shows_a_limited_ta_another_sections_student(world):
    limit_ta(world, sections="Lab 2")
    own, other = (world.hand_in(name, GRADER_ERROR) for name in ("classmate", "student"))
    ta, program = world.browser("ta"), world.program("ta")
    assert "Queued 1 " in text_of(ta.submit(f"{world.assignment_url}/regrade-errors"))
    assert ta.submit(f"/submissions/{other.id}/regrade").status_code == 404
    assert "The classmate" in ta.read(f"/submissions/{own.id}")
    assert "The classmate" in ta.read(f"{world.assignment_url}/scores")
    listed = program.get(f"/api{world.assignment_url}/submissions").json["items"]
    assert [each["username"] for each in listed] == ["classmate"]
    history = f"{world.assignment_url}/students/{world.users['student'].id}"
    assert ta.get(history).status_code == 404

    # In this walk, a submission is the student's.
    for _, method, url, by_token in list(requests_of(world)):
        if method == "GET":
            reply = (program if by_token else ta).get(url)
            assert b"The student" not in reply.data, url
            assert "/submissions/" not in url or reply.status_code == 404, url

    limit_ta(world)
    assert "The student" in ta.read(history)


def test_staff_see_what_a_student_would_until_they_go_back(world):
    theirs, own = (world.hand_in(name, result(60)) for name in ("student", "instructor"))
    world.set_deadline(utc_now() - timedelta(days=1))
    instructor = world.browser("instructor")
    assert "as a student" in text_of(instructor.submit(f"{world.course_url}/as-student"))
    assert SECRET not in instructor.read(f"/submissions/{own.id}")
    for url in (f"/submissions/{theirs.id}", f"{world.course_url}/members"):
        assert instructor.get(url).status_code == 403
    late = instructor.submit(f"{world.assignment_url}/submissions", files(("Meter.java", b"x")))
    assert "The deadline was" in text_of(late)
    instructor.submit(f"{world.course_url}/as-staff")
    assert SECRET in instructor.read(f"/submissions/{own.id}")
