import re

from gradeline_server.database import utc_now
from gradeline_server.web import paging

from tests.web.support import files, folder_zip, result


def test_the_contract_from_assignment_to_result(world):
    instructor, student = world.program("instructor"), world.program("student")
    courses = instructor.get("/api/courses").json
    assert [course["id"] for course in courses["items"]] == [world.course.id]
    assert courses["next"] is None

    made = instructor.post(f"/api{world.course_url}/assignments", data=folder_zip())
    work = files(("Meter.java", b"class Meter {}"), ("MeterTest.java", b"class MeterTest {}"))
    sent = student.post(f"/api/assignments/{made.json['id']}/submissions", data=work)
    assert (made.status_code, sent.status_code, list(sent.json)) == (201, 201, ["id"])

    url = f"/api/submissions/{sent.json['id']}"
    assert student.get(url).json.items() >= {"status": "queued", "score": None, "place": 1}.items()
    world.grade_next(result(80))
    reply = student.get(url).json
    wanted = {"status": "graded", "score": 80, "max_score": 100, "factors": {"validity": 0.8}}
    assert reply.items() >= wanted.items()
    assert reply["steps"][0]["tests"][0]["name"] == "time stops at zero"
    assert instructor.get(url).json["view"] == "staff"


def test_errors_are_json(world):
    student = world.program("student")
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic YTpi"}):
        reply = world.program().get("/api/courses", headers=headers)
        assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert "token" in reply.json["message"]
    for reply, status in [
        (student.get("/api/nothing"), 404),
        (student.get("/api/submissions/999"), 404),
        (student.delete("/api/courses"), 405),
        (student.get("/api/courses?page=0"), 400),
        (student.post(f"/api{world.course_url}/assignments", data=folder_zip()), 403),
    ]:
        assert reply.status_code == status
        assert reply.json["message"]


def test_a_rejected_upload_says_why(world):
    def rejection(name, content):
        url = f"/api{world.assignment_url}/submissions"
        reply = world.program("student").post(url, data=files((name, content)))
        assert (reply.status_code, reply.json["status"], reply.json["score"]) == (
            422,
            "rejected",
            None,
        )
        return reply.json["message"]

    assert "work.zip" in rejection("work.zip", b"PK\x03\x04 cut short")
    world.set_deadline(utc_now())
    assert "The deadline was" in rejection("Meter.java", b"class Meter {}")


def test_a_deadline_needs_its_offset_and_its_right_name(world):
    instructor, url = world.program("instructor"), f"/api{world.course_url}/assignments"
    for fields in ({"due_at": "2040-01-05T17:00"}, {"due": "2040-01-05T17:00Z"}, {"due_at": "5"}):
        assert instructor.post(url, data=folder_zip() | fields).status_code == 422
    instructor.post(url, data=folder_zip() | {"due_at": "2040-01-05T17:00-05:00"})
    listed = instructor.get(url).json["items"]
    assert [each["due_at"] for each in listed] == ["2040-01-05T22:00:00Z", None]


def test_next_leads_through_a_list_of_only_what_the_caller_may_see(world, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    ids = [world.hand_in(name).id for name in ("student", "classmate") * 3]
    for name, wanted in [("ta", ids), ("student", ids[::2])]:
        program, url, seen = world.program(name), f"/api{world.assignment_url}/submissions", []
        while url:
            page = program.get(url).json
            seen, url = seen + [each["id"] for each in page["items"]], page["next"]
        assert seen == wanted[::-1]


def test_openapi_describes_every_route(world):
    reply = world.program().get("/api/openapi.json")
    described = {
        (path, method.upper())
        for path, methods in reply.json["paths"].items()
        for method in methods
    }
    assert described == {
        (re.sub(r"<(?:id:)?(\w+)>", r"{\1}", rule.rule), method)
        for rule in world.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD"}
        if rule.rule.startswith("/api/") and rule.endpoint != "api.openapi"
    }
    schemas = reply.json["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/(\w+)", reply.text)) <= schemas.keys()
    submission = world.hand_in("student", result())
    graded = world.program("student").get(f"/api/submissions/{submission.id}").json
    assert graded.keys() == schemas["Finished"]["properties"].keys()
