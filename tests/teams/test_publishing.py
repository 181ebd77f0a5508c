"""Running a course through the API."""

import json
from base64 import b64decode

from gradeline_server.audit.models import AuditEntry
from gradeline_server.courses.copying import copy_course
from sqlalchemy import func, select

from tests.web.support import folder_zip, on_sqlite, result

pytestmark = on_sqlite

SETTINGS = {
    "due_at": "2090-03-01T23:59-05:00",
    "closes_at": "2090-03-03T23:59-05:00",
    "policy": {"attempts": 5, "late_penalty": {"amount": 10, "percent": True}},
    "exam": {"time_limit_minutes": 50, "address_ranges": ["192.0.2.9/24"]},
    "teams": {"formed_by": "students", "max_size": 3},
}


def log_length(world):
    with world.database.read() as session:
        return session.scalar(select(func.count()).select_from(AuditEntry))


def test_publishing_twice_changes_nothing(world):
    instructor = world.program("instructor")

    def publish(changes=None, settings=SETTINGS, name="lab-1"):
        form = folder_zip(changes) | {"settings": json.dumps(settings)}
        return instructor.put(f"/api{world.course_url}/assignments/{name}", data=form).json

    first, logged = publish(), log_length(world)
    assert publish(name="LAB-1") == first | {"new_version": False}
    assert log_length(world) == logged
    url, edit = f"/api/assignments/{first['id']}", {"statement.md": b"New"}
    for settings, message in [
        ({"closes_at": "2090-01-01T00:00Z"}, "The close is before the deadline"),
        ({"policy": {"attempt": 1}}, "settings.policy.attempt is wrong"),
        ({"due_at": None, "exam": {"no_paste": True}}, "A close needs a deadline"),
        ({"opens_at": "2089-01-01T00:00Z", "exam": {"no_paste": True}}, "editor-only"),
    ]:
        assert message in publish(edit, settings)["message"]
    assert log_length(world) == logged
    assert "not just a number" in publish(name="12")["message"]
    assert publish(edit, {"teams": None}) == first | {"version": 2}
    reply = instructor.get(url).json
    wanted = {"name": "lab-1", "statement": "New", "attempts": 5, "due_at": "2090-03-02T04:59:00Z"}
    assert reply.items() >= wanted.items()
    stored = instructor.get(f"{url}/settings").json
    assert (stored["teams"], stored["exam"]["address_ranges"]) == (None, ["192.0.2.0/24"])
    assert instructor.patch(f"{url}/settings", json=stored).json == stored
    assert "must be a JSON object" in instructor.patch(f"{url}/settings", data="x").json["message"]


def test_a_copy_of_a_course_has_the_settings_and_the_names(world):
    instructor = world.program("instructor")
    settings = json.dumps({name: SETTINGS[name] for name in ("exam", "teams")})
    url = f"/api{world.course_url}/assignments/lab"
    made = instructor.put(url, data=folder_zip() | {"settings": settings}).json
    with world.database.write() as session:
        copy = copy_course(session, world.course, "Next", {}, world.users["instructor"])
    again = instructor.put(f"/api/courses/{copy.id}/assignments/lab", data=folder_zip()).json
    assert again["id"] != made["id"] and not again["new_version"]
    old, new = (
        instructor.get(f"/api/assignments/{it['id']}/settings").json for it in (made, again)
    )
    assert old == new and new["exam"] and new["teams"]


def test_courses_members_and_submissions(world):
    admin, student = world.program("admin"), world.program("student")
    wrong = admin.post("/api/courses", json={"title": "C", "time_zone": "Mars"})
    assert "time_zone is wrong" in wrong.json["message"]
    made = admin.post("/api/courses", json={"title": "C", "time_zone": "Europe/Berlin"})
    url = f"/api/courses/{made.json['id']}"
    assert admin.patch(url, json={"late_days": 3}).json == made.json | {"late_days": 3}
    admin.put(f"{url}/members", json={"username": "Student", "student_id": "007"})
    member = admin.put(f"{url}/members", json={"username": "student", "sections": ["Lab"]}).json
    assert (member["role"], member["student_id"], member["sections"]) == ("student", "007", ["Lab"])
    assert student.get(url).json["role"] == "student"
    assert admin.delete(f"{url}/members/{member['user_id']}").json == member
    assert student.get(url).status_code == 404
    assert admin.delete(f"{url}/members/{world.users['admin'].id}").status_code == 422
    world.browser("admin").submit(f"/courses/{made.json['id']}/archive", {"archived": "yes"})
    assert "archived" in admin.patch(url, json={"title": "D"}).json["message"]

    submission = world.hand_in("student", result())
    world.hand_in("classmate")
    listed = admin.get(f"/api{world.assignment_url}/submissions?user_id={member['user_id']}").json
    assert [(each["id"], each["number"]) for each in listed["items"]] == [(submission.id, 1)]
    sent = student.get(f"/api/submissions/{submission.id}/files").json["files"]
    assert b64decode(sent["Meter.java"]).startswith(b"class Meter")
    admin.patch(f"/api{world.assignment_url}/settings", json={"opens_at": "2090-01-01T00:00Z"})
    assert student.get(f"/api{world.course_url}/assignments").json["items"] == []
