"""Rubrics, shares, blind grading and documents, through the pages."""

import io
import re
import zipfile

from gradeline_server.accounts.services import add_user
from gradeline_server.assignments.models import Assignment
from gradeline_server.assignments.services import assignments_of
from gradeline_server.courses import sections
from gradeline_server.courses.copying import copy_course
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_member
from gradeline_server.marking.models import Allotment, Rendering
from PIL import Image
from sqlalchemy import select

from tests.marking.support import (
    CODE,
    FOLDER,
    RUBRIC,
    Marker,
    draw_next,
    finding,
    hand_in,
    items_of,
    pdf,
    prepare,
    publish,
    total_of,
)
from tests.web.support import counted_queries, on_sqlite, text_of


def unzipped(response):
    with zipfile.ZipFile(io.BytesIO(response.data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_rubric_outlives_versions_downloads_and_copies(world):
    prepare(world)
    submission = hand_in(world)
    ta, url = Marker(world, submission), f"{world.assignment_url}/rubric"
    item = items_of(world)["Magic number"]
    ta.add("item", lines=(6,), item=item.id)
    ta.add("deduction", 'No "tests"\nWrite some.', points="1", reusable="on")
    ta.finish()
    assert total_of(world, submission).points == 8.5

    def points(assignment_id=None):
        return {title: it.points for title, it in items_of(world, assignment_id).items()}

    form = {"what": "item", "id": item.id, "revision": item.revision, "category": item.category_id}
    assert "given to 1 submission" in text_of(ta.browser.submit(url, form | {"delete": ""}))
    change = form | {"title": "Bare number", "points": "1.5", "kind": "deduction"}
    assert "Saved" in text_of(ta.browser.submit(url, change))
    assert "just changed" in text_of(ta.browser.submit(url, change | {"points": "9"}))
    assert total_of(world, submission).points == 7.5
    assert "Zoë" in ta.browser.read(f"{world.assignment_url}/marking?item={item.id}")

    edited = {"A method does two jobs": -2, "Bare number": -1.5, 'No "tests"': -1}
    publish(world, FOLDER | {"statement.md": b"New words"})
    assert points() == edited
    publish(world, FOLDER | {"rubric.toml": RUBRIC.replace(b"-2", b"-2.5")})
    assert points() == edited | {"A method does two jobs": -2.5}
    publish(world, FOLDER | {"rubric.toml": RUBRIC.replace(b"-0.5", b"-1")})
    assert points() == edited | {"Bare number": -1} and total_of(world, submission).points == 8

    with world.database.write() as session:
        version_id = session.get_one(Assignment, world.assignment.id).current_version_id
        copy = copy_course(session, world.course, "Next term", {}, world.users["instructor"])
        copied_id = session.scalars(assignments_of(copy)).one().id
    assert points(copied_id) == points()
    files = unzipped(ta.browser.get(f"/versions/{version_id}/download"))
    publish(world, files)
    assert (
        points() == points(copied_id) and items_of(world)['No "tests"'].description == "Write some."
    )
    emptied = files["rubric.toml"].splitlines()[0]
    publish(world, files | {"rubric.toml": emptied})
    assert points().keys() == {"Bare number", 'No "tests"'}, "what is in use stays"
    assert total_of(world, submission).points == 8


@on_sqlite
def test_a_class_is_shared_out_and_a_ta_keeps_to_their_sections(world):
    prepare(world)
    url, users = f"{world.assignment_url}/marking", world.users
    ta, instructor = world.browser("ta"), world.browser("instructor")
    first = hand_in(world)
    instructor.get(url)
    with counted_queries(world) as few:
        instructor.get(url)
    with world.database.write() as session:
        for name in ("cy", "di", "ed"):
            users[name] = add_user(
                session, name, f"Pupil {name}", password_hash=None, actor_id=None
            )
            add_member(session, world.course, users[name], Role.STUDENT, actor_id=None)
    others = {name: hand_in(world, name) for name in ("classmate", "cy", "di")}
    with counted_queries(world) as many:
        instructor.get(url)
    assert len(many) == len(few)

    def share(**form):
        reply = text_of(instructor.submit(f"{url}/sharing", form))
        with world.database.read() as session:
            rows = session.scalars(select(Allotment).filter_by(marker_id=users["ta"].id)).all()
            ids = {row.student_id for row in rows}
        return reply, {name for name, user in users.items() if user.id in ids}

    both = [users["ta"].id, users["instructor"].id]
    reply, own = share(how="evenly", markers=both)
    assert "The ta 0 of 2 The instructor 0 of 2" in reply and own == {"student", "cy", "ed"}
    assert "Pupil cy" in ta.read(url) and "Pupil di" not in ta.read(url)
    following = ta.get(f"/submissions/{first.id}/marking/next").json
    assert (following["id"], following["total"]) == (others["cy"].id, 2)

    with world.database.write() as session:
        placed = {users["ta"].id: ["Lab A"], users["di"].id: ["Lab A"], users["cy"].id: ["Lab B"]}
        sections.place(session, world.course.id, placed)
    assert share(how="evenly", markers=both)[1] == {"di"}
    reply, own = share(how="sections", **{"section:Lab A": both[:1], "section:Lab B": both})
    assert own == {"di"} and "can take 2 submissions" in reply
    assert "Pupil cy" not in ta.read(f"{url}?whose=all&sort=failures")
    assert ta.get(f"/submissions/{first.id}/marking").status_code == 404
    assert share(how="stop")[1] == set()


@on_sqlite
def test_blind_grading_hides_the_author_everywhere_and_pages_are_only_pictures(world):
    prepare(world)
    photo = io.BytesIO()
    Image.new("RGBA", (30, 20)).save(photo, "PNG")
    files = {
        "QuillMeter.java": CODE,
        "quill report.pdf": pdf("Zoe Quill", "Counts minutes"),
        "photo.png": photo.getvalue(),
        "trap.png": b"<svg onload='alert(1)'/>\0",
    }
    said = finding(2, file="QuillMeter.java", message="Rename QuillMeter, quill@example.edu")
    submission = hand_in(world, files=files, findings=(said,))
    instructor, page = world.browser("instructor"), f"/submissions/{submission.id}"
    instructor.submit(f"{world.assignment_url}/marking/blind", {"blind": "on"})
    ta = Marker(world, submission)
    assert "Drawing its pages" in ta.html
    draw_next(world)
    ta.add("comment", "Well done, Zoë.", lines=(2,), file="AnonMeter.java")
    ta.do("change", **ta.marks()[0])
    ta.do(
        "add", kind="comment", text="Why?", file="Anon report.pdf", page=1, x_percent=5, y_percent=9
    )
    ta.waive(0)
    ta.finish()
    assert "Counts minutes" in ta.html and "can&#39;t be shown" in ta.html

    program, queue = world.program("ta"), f"{world.assignment_url}/marking"
    seen = [
        ta.html,
        *(ta.browser.get(url).text for url in (page, queue)),
        *(instructor.get(url).text for url in (f"{page}/marking", queue)),
        *(program.get(f"/api{url}").text for url in (page, f"{world.assignment_url}/submissions")),
        *(str(unzipped(ta.browser.get(f"{page}{it}/download"))) for it in ("", "/marking")),
    ]
    for text in seen:
        assert "Anon" in text and not re.search(r"(?i)quill|zo[eë]\b|90210443", text)
    assert "Nothing matches" in ta.browser.read(f"{queue}?q=quill")

    blank, report = (ta.browser.get(it) for it in re.findall(r'<img src="(.*?)"', ta.html))
    assert blank.mimetype == "image/png"
    assert Image.open(io.BytesIO(blank.data)).getcolors() == [(600, (255, 255, 255))]
    name = Image.open(io.BytesIO(report.data)).crop((115, 105, 190, 135))
    assert name.getcolors() == [(75 * 30, (0, 0, 0))]

    instructor.submit(f"{queue}/release")
    student = world.browser("student")
    text = student.read(page)
    assert "Well done, Zoë." in text and "quill report.pdf, page 1 Why?" in text
    with world.database.read() as session:
        unmasked = session.scalars(select(Rendering.id).filter_by(blind=False)).one()
    assert ta.browser.get(f"/renderings/{unmasked}/1/1").status_code == 403
