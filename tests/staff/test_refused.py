"""An upload with a misnamed file is refused, yet staff can still give it its time."""

import io
import re
import zipfile
from datetime import datetime, timedelta

from gradeline_server.courses import sections
from gradeline_server.database import utc_now
from gradeline_server.marking.models import MarkingSettings
from gradeline_server.refused import keeping

from tests.teams.support import submissions_of
from tests.web.support import files, on_sqlite, result, text_of


def send(world, *named, **fields):
    url = f"/api{world.assignment_url}/submissions"
    return world.program("student").post(url, data=files(*named) | fields).status_code


def kept(world, reader="ta"):
    page = world.browser(reader).get(f"{world.assignment_url}/refused").text
    return re.findall(r'action="(.*?/refused/\d+)"', page)


def test_it_costs_nothing_and_can_be_taken_in_after_the_close(world, monkeypatch):
    monkeypatch.setattr(keeping, "MAX_KEPT", 3)
    misnamed = ("Meter.java.txt", b"class Meter {}")
    for upload in (
        [("work.zip", b"PK\3\4 cut short")],
        [misnamed],
        [misnamed],
        [("a/Meter.java", b"class A {}"), ("b/Meter.java", b"class B {}")],
        [("Metre.java", b"class Metre {}")],
        [("Motor.java", b"class Motor {}")],
    ):
        assert send(world, *upload) == 422
    assert (len(kept(world)), submissions_of(world, "student")) == (3, [])
    world.set_deadline(closed_at := utc_now())

    ta, first = world.browser("ta"), kept(world)[-1]
    archive = zipfile.ZipFile(io.BytesIO(ta.get(f"{first}/download").data))
    assert [archive.read(name) for name in archive.namelist()] == [misnamed[1]]
    for _ in range(2):
        assert "graded as it was sent" in text_of(ta.submit(first))
    world.grade_next(result(20))
    (made,) = submissions_of(world, "student")
    assert (made["by_staff"], made["score"]) == (True, 20)
    assert datetime.fromisoformat(made["submitted_at"]) < closed_at
    assert "Meter.java.txt" in ta.get(f"/submissions/{made['id']}/mend").text


@on_sqlite
def test_only_timely_ones_are_kept_and_only_for_staff_who_may_know_the_student(world):
    send(world, ("Metre.java", b"class Metre {}"))
    world.set_deadline(utc_now() - timedelta(minutes=1))
    send(world, ("Late.java", b"class Late {}"))
    send(world, ("Practice.java", b"class Practice {}"), no_credit="true")
    (url,), ta = kept(world), world.browser("ta")
    with world.database.write() as session:
        sections.place(session, world.course.id, {world.users["ta"].id: ["Lab 2"]})
    assert (kept(world), ta.submit(url).status_code) == ([], 404)
    with world.database.write() as session:
        blind = MarkingSettings(assignment_id=world.assignment.id, blind=True, rubric_file={})
        session.merge(blind)
    assert ta.get(f"{world.assignment_url}/refused").status_code == 403
    assert kept(world, "instructor") == [url]
