"""An LMS's download is brought into a course, and its grades go back."""

import io
import re
import zipfile
from datetime import timedelta

import pytest
from gradeline_server.database import utc_now
from gradeline_server.grades.models import RulingKind
from gradeline_server.grades.rulings import rule
from gradeline_server.imports.matching import Clues, Student, matches
from gradeline_server.submissions.models import Submission
from sqlalchemy import select

from tests.pipeline.support import zipped
from tests.teams.support import enrol
from tests.web.support import result, text_of

DOWNLOAD = {
    "doejane_LATE_1_11_Meter-1.java": "class Meter { int a; }",
    "classmatethe_2_12_Meter.java": "class Meter { int b; }",
    "lost_3_13_notes.txt": "no code",
}
GRADEBOOK = "Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,10\nJane Doe,1,STUDENT,{}\n"


def upload(world, browser, download):
    data = {
        "files": (io.BytesIO(download), "all.zip"),
        "gradebook": (io.BytesIO(GRADEBOOK.format("").encode()), "grades.csv"),
    }
    return browser.submit(f"{world.assignment_url}/imports", data)


def test_from_the_download_to_the_gradebook(world):
    world.set_deadline(utc_now() - timedelta(days=1))
    browser = world.browser("instructor")
    assert "not a zip" in text_of(upload(world, browser, b"text"))
    preview = upload(world, browser, zipped(DOWNLOAD))
    url = preview.request.path
    chosen = dict(re.findall(r'name="(work-\d+)"[^>]*value="(\w*)"', preview.text))
    assert sorted(chosen.values()) == ["", "classmate", "student"]
    assert "no file named Meter.java" in text_of(preview)

    for wrong, cause in (("ta", "No student of this course"), ("student", "two people's work")):
        assert cause in text_of(browser.submit(url, dict.fromkeys(chosen, wrong)))
    assert "Handed in 2." in text_of(browser.submit(url, chosen))
    assert "Handed in 0." in text_of(browser.submit(url, chosen))
    again = upload(world, browser, zipped(DOWNLOAD))
    chosen = dict(re.findall(r'name="(work-\d+)"[^>]*value="(\w*)"', again.text))
    assert "Handed in 0." in text_of(browser.submit(again.request.path, chosen))
    with world.database.read() as session:
        assert len(session.scalars(select(Submission)).all()) == 2

    world.grade_next(result(80))
    world.grade_next(result(80))
    assert "No column is headed" in browser.read(f"{url}/gradebook")
    filled = f"{url}/gradebook?column=Lab&download=1"
    assert browser.get(filled).text == GRADEBOOK.format(""), "manual points are still to come"
    with world.database.write() as session:
        ruled = (world.assignment.id, world.users["student"].id, RulingKind.OVERRIDE, "Marked")
        rule(session, *ruled, points=85, actor_id=world.users["instructor"].id)
    assert browser.get(filled).text == GRADEBOOK.format("8.50")
    feedback = zipfile.ZipFile(io.BytesIO(browser.get(f"{url}/feedback").data))
    assert sorted(feedback.namelist()) == sorted(list(DOWNLOAD)[:2])

    enrol(world, "lost")
    (slip,) = re.findall(r'type="checkbox" name="(work-\d+)" value="lost"', browser.get(url).text)
    assert "Handed in 1." in text_of(browser.submit(url, {slip: "lost"}))


@pytest.mark.parametrize(
    ("clues", "expected"),
    [
        ([("x", "", "", "7")], [1]),
        ([("x", "jo@b.edu", "", "")], [1]),
        ([("x", "ann", "", "7")], [None]),
        ([("lijo", "", "", "")], [None]),
        ([("Jo Li", "", "jo2@c.edu", ""), ("Jo Li", "", "li@c.edu", "")], [2, None]),
        ([("Peña, Ann", "", "", "")], [3]),
        ([("peñaann", "", "", ""), ("peñaann", "", "", "")], [None, None]),
        ([("peñaann", "", "", ""), ("x", "ann", "", "")], [None, 3]),
    ],
)
def test_nobody_is_matched_in_doubt(clues, expected):
    students = [
        Student(1, "Jo Li", "jo", "jo@b.edu", "007"),
        Student(2, "Jo Li", "jo2", "", ""),
        Student(3, "Ann Peña", "ann", "", ""),
    ]
    found = matches([Clues(*each) for each in clues], students)
    assert [each.student and each.student.id for each in found] == expected
