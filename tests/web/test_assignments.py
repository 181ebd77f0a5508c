import io
import zipfile
from datetime import UTC, datetime

from gradeline_server.assignments.models import Assignment
from gradeline_server.times import format_time

from tests.web.support import FOLDER, files, folder_zip, result, text_of


def unzipped(response):
    assert response.headers["Content-Disposition"].startswith("attachment")
    archive = zipfile.ZipFile(io.BytesIO(response.data))
    return {name: archive.read(name) for name in archive.namelist()}


def due_at(world):
    with world.database.read() as session:
        return session.get(Assignment, world.assignment.id).due_at


def test_an_assignment_is_published_with_a_deadline_in_the_courses_zone(world):
    form = folder_zip() | {"due_at": "2040-07-01T23:59"}
    reply = world.browser("instructor").submit(f"{world.course_url}/assignments/new", form)
    assert "Due Sun 1 Jul 2040, 23:59 EDT" in text_of(reply)
    assert 'datetime="2040-07-02T03:59:00+00:00"' in reply.text


def test_an_invalid_zip_gets_the_readers_message(world):
    instructor = world.browser("instructor")
    misspelled = {"assignment.toml": FOLDER["assignment.toml"].replace(b"points", b"pionts")}
    for url in (f"{world.course_url}/assignments/new", f"{world.assignment_url}/versions"):
        for form, message in [
            (folder_zip(misspelled), "Did you mean `manual_points`?"),
            (files(("notes.txt", b"hello")), "assignment.toml"),
            ({}, "No file was sent"),
        ]:
            reply = instructor.submit(url, form)
            assert reply.status_code == 422
            assert message in text_of(reply)
    assert instructor.read(world.course_url).count("Scores of") == 1


def test_a_time_that_a_clock_change_skips_or_repeats_is_asked_about(world):
    instructor, url = world.browser("instructor"), f"{world.assignment_url}/settings"
    for typed, question, options, chosen in [
        ("2040-11-04T01:30", "happens twice", ["01:30 EDT", "01:30 EST"], "2040-11-04T06:30"),
        ("2040-03-11T02:30", "is skipped", ["01:30 EST", "03:30 EDT"], "2040-03-11T07:30"),
    ]:
        before = due_at(world)
        stale = {"due_at": typed, "due_at-meaning": "2041-01-01T00:00:00+00:00"}
        asked = text_of(instructor.submit(url, stale))
        assert all(each in asked for each in [question, *options])
        assert due_at(world) == before
        instructor.submit(url, {"due_at": typed, "due_at-meaning": f"{chosen}:00+00:00"})
        assert due_at(world) == datetime.fromisoformat(f"{chosen}Z")


def test_a_deadline_is_edited_cleared_and_logged(world):
    instructor, url = world.browser("instructor"), f"{world.assignment_url}/settings"
    assert 'value="2040-01-05T17:00"' in instructor.submit(url, {"due_at": "2040-01-05T17:00"}).text
    for mistake in ("tomorrow", "0040-01-05T17:00", "9999-12-31T23:59", "2040-02-30T17:00"):
        assert instructor.submit(url, {"due_at": mistake}).status_code == 422
    assert due_at(world) == datetime(2040, 1, 5, 22, tzinfo=UTC)
    instructor.submit(url, {"due_at": ""})
    assert due_at(world) is None
    assert "from Thu 5 Jan 2040, 17:00 EST to none" in instructor.read(f"{world.course_url}/audit")


def test_a_new_zone_moves_no_deadline(world):
    world.set_deadline(datetime(2040, 1, 5, 22, tzinfo=UTC))
    form = {"title": "Programming", "time_zone": "America/Sao_Paulo"}
    world.browser("instructor").submit(f"{world.course_url}/settings", form)
    assert "19:00 UTC-03" in world.browser("student").read(world.course_url)
    assert format_time(due_at(world), "Asia/Kathmandu").endswith("03:45 UTC+0545")


def test_versions_are_kept_and_download_as_they_came(world):
    world.hand_in("student", result())
    instructor, url = world.browser("instructor"), f"{world.assignment_url}/versions"
    assert "nothing changed" in text_of(instructor.submit(url, folder_zip()))
    assert "2 Current" in text_of(instructor.submit(url, folder_zip({"statement.md": b"Anew"})))
    assert "Anew" in world.browser("student").read(world.assignment_url)
    assert "earlier version" in instructor.read(f"{world.assignment_url}/scores")
    first = world.assignment.current_version.id
    assert unzipped(instructor.get(f"/versions/{first}/download")) == FOLDER


def test_students_download_only_the_starter(world):
    reply = world.browser("student").get(f"{world.assignment_url}/starter")
    assert unzipped(reply) == {"Meter.java": b"class Meter {}"}


def test_a_statement_cannot_run_code(world):
    statement = (
        "Use a List<String>, **café**.\n\n"
        "<script>alert(1)</script> <img src=x onerror=alert(1)>\n\n"
        "[a](javascript:alert(1)) [b](data:text/html,x)\n\n| a |\n|--:|\n| 1 |"
    )
    form = folder_zip({"statement.md": statement.encode("utf-16")})
    world.browser("instructor").submit(f"{world.assignment_url}/versions", form)
    prose = world.browser("student").get(world.assignment_url).text.partition('class="prose"')[2]
    assert "List&lt;String&gt;, <strong>café</strong>" in prose
    assert "<table" in prose
    assert not any(each in prose for each in ("<script", "<img", "href=", "style="))
