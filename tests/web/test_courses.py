from tests.web.support import result, text_of


def test_an_administrator_makes_a_course_for_an_instructor(world):
    admin = world.browser("admin")
    form = {"title": "Compilers", "time_zone": "Europe/Berlin", "instructor": "ta"}
    for mistake in ({"instructor": "nobody"}, {"time_zone": "../etc/passwd"}, {"title": " "}):
        assert admin.submit("/courses/new", form | mistake).status_code == 422
    assert "There are no assignments yet" in text_of(admin.submit("/courses/new", form))
    assert "Compilers Instructor" in world.browser("ta").read("/")
    assert admin.read("/admin/courses").count("Compilers") == 1


def test_members_are_added_all_or_none(world):
    instructor, url = world.browser("instructor"), f"{world.course_url}/members"
    reply = instructor.submit(url, {"usernames": "outsider, nobody", "role": "student"})
    assert "Nobody has the username 'nobody'" in text_of(reply)
    assert world.browser("outsider").get(world.course_url).status_code == 404
    assert "already in" in text_of(instructor.submit(url, {"usernames": "ta", "role": "student"}))
    reply = instructor.submit(url, {"usernames": "Outsider;admin outsider", "role": "ta"})
    assert "Added 2" in text_of(reply)
    assert world.browser("outsider").get(url).status_code == 200


def test_a_course_keeps_an_instructor_and_logs_each_change(world):
    instructor = world.browser("instructor")

    def change(name, action, **form):
        url = f"{world.course_url}/members/{world.users[name].id}/{action}"
        return text_of(instructor.submit(url, form))

    assert "needs an instructor" in change("instructor", "remove")
    assert "needs an instructor" in change("instructor", "role", role="ta")
    assert "not in this course" in change("outsider", "role", role="ta")
    assert "Choose one of the roles" in change("ta", "role", role="dean")
    change("ta", "role", role="instructor")
    assert "You are in no course" in change("instructor", "remove")
    log = world.browser("ta").read(f"{world.course_url}/audit")
    assert "instructor role Changed ta from TA to Instructor." in log
    assert "Removed instructor" in log
    assert "outsider" not in log


def test_a_removed_students_work_is_kept(world):
    submission = world.hand_in("student", result(75))
    instructor, student = world.browser("instructor"), world.browser("student")
    instructor.submit(f"{world.course_url}/members/{world.users['student'].id}/remove")
    assert student.get(f"/submissions/{submission.id}").status_code == 404
    instructor.submit(f"{world.course_url}/members", {"usernames": "student", "role": "student"})
    assert "75 / 100" in student.read(world.course_url)
