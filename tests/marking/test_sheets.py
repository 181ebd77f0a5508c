"""Marking, releasing and resubmitting, through the pages. Long tests, on both databases."""

from gradeline_sdk import Visibility
from gradeline_server.audit.models import AuditEntry
from gradeline_server.marking.totals import totals_of
from gradeline_server.submissions.models import Submission
from gradeline_server.submissions.services import regrade_submission
from sqlalchemy import select

from tests.marking.support import (
    CODE,
    Marker,
    finding,
    hand_in,
    items_of,
    mails,
    prepare,
    styled,
    total_of,
)
from tests.web.support import on_sqlite, text_of


def regrade(world, submission, result):
    with world.database.write() as session:
        regrade_submission(session, submission.id)
    world.grade_next(result)


def test_nothing_shows_until_its_release_and_then_one_mail_goes(world):
    prepare(world)
    mine = hand_in(world, findings=(finding(5), finding(9)))
    theirs = hand_in(world, "classmate")
    student, program = world.browser("student"), world.program("student")
    instructor, marking = world.browser("instructor"), f"{world.assignment_url}/marking"
    page, history = f"/submissions/{mine.id}", f"{world.assignment_url}/submissions"

    def all_they_get():
        pages = (page, f"{page}/pages", history, world.course_url)
        replies = (page, history, f"{world.course_url}/grades")
        return [*map(student.read, pages), *(program.get(f"/api{it}").json for it in replies)]

    before = all_they_get()
    ta = Marker(world, mine)
    item = items_of(world)["A method does two jobs"]
    given = ta.add("item", lines=(5, 7), item=item.id)
    ta.add("deduction", "<b>Unclear</b>", lines=(3,), points="1,5", category=item.category_id)
    ta.add("credit", "Neat.", points="0.25")
    ta.waive(1)
    assert not total_of(world, mine).complete and total_of(world, mine).points == 0
    assert "Not released to 2 students" in text_of(instructor.submit(f"{marking}/release"))
    ta.finish()
    assert all_they_get() == before and mails(world) == []

    reply = text_of(instructor.submit(f"{marking}/release"))
    assert "Released to 1 student" in reply and "Not released to 1 student" in reply
    text = student.read(page)
    assert "16.25 / 20" in text and "Provisional" not in text
    assert "Design (capped at 3) −3 Extra credit +0.25 Waived findings +1" in text
    assert "minutes; −1.5 points Deduction Design · The ta <b>Unclear</b>" in text
    assert "16.25 / 20" in student.read(history)
    json = program.get(f"/api{page}").json
    assert (json["score"], json["provisional"], json["review"]["automatic_score"]) == (
        16.25,
        False,
        8,
    )
    comment = next(each for each in json["review"]["comments"] if each["id"] == given)
    assert (comment["first_line"], comment["last_line"], comment["points"]) == (5, 7, -2)

    ta.do("delete", mark=given, revision=1)
    assert "17.75 / 20" in student.read(page)
    with world.database.read() as session:
        assert (
            "from 8.25 to 9.75 points"
            in session.scalars(select(AuditEntry.text).order_by(AuditEntry.id)).all()[-1]
        )
    assert "released" in ta.attempt("reopen")["refusal"]
    instructor.submit(f"{marking}/withdraw", {"team": mine.team_id})
    assert all_they_get() == before
    Marker(world, theirs).finish()
    for _ in range(2):
        instructor.submit(f"{marking}/release")
    assert [to for to, _ in mails(world)] == ["quill@example.edu", "yarrow@example.edu"]
    assert f"https://grades.example.edu{page}\n" in mails(world)[0].body

    first = total_of(world, mine)
    with world.database.read() as session:
        old_result = session.get_one(Submission, mine.id).current_result_id
    regrade(world, mine, styled({"Meter.java": CODE}, (finding(9, deduction=0.2),)))
    assert (total_of(world, mine).waived, total_of(world, mine).points) == (2, first.points)
    with world.database.read() as session:
        assert totals_of(session, [mine.id], {mine.id: old_result}) == {mine.id: first}


def test_comments_follow_their_code_and_no_point_moves_unseen(world):
    prepare(world)
    first = hand_in(world, findings=(finding(9), finding(3)))
    ta = Marker(world, first)
    ta.add("deduction", "Name the 5.", lines=(6,), points="2")
    ta.add("deduction", "Say the unit.", lines=(9, 10), points="1")
    ta.add("credit", "Tidy overall.", points="0.5")
    ta.waive(0)
    ta.finish()
    instructor, marking = world.browser("instructor"), f"{world.assignment_url}/marking"
    instructor.submit(f"{marking}/release")

    mended = {"Meter.java": "// Second try\n" + CODE.replace("/ 5", "/ RATE")}
    second = hand_in(world, files=mended, findings=(finding(10),))
    total = total_of(world, second)
    assert (total.points, total.complete, total.shown(staff=False).complete) == (0, False, False)
    assert "Zoë Quill student Needs another look" in instructor.read(marking)
    ta = Marker(world, second)
    ta.open()
    aside, carried = ta.marks(aside=True), ta.marks()
    assert [each["text"] for each in aside] == ["Tidy overall.", "Name the 5."] and len(
        carried
    ) == 4
    assert "minutes += cents / 5;" in ta.html and "lines 10–11" in ta.html
    assert "2 comments set aside" in ta.attempt("finish", revision=ta.fact("revision"))["refusal"]
    ta.do("keep", mark=aside[0]["mark"], revision=1)
    ta.do("delete", mark=aside[1]["mark"], revision=1)
    ta.finish()
    assert (total_of(world, second).points, total_of(world, second).waived) == (9.5, 1)
    student = world.browser("student")
    assert "Say the unit." in student.read(f"/submissions/{first.id}")
    assert "Say the unit." not in student.read(f"/submissions/{second.id}")

    # A regrade makes the first count again: its points stand, and staff are asked to look.
    regrade(world, second, styled(mended, (finding(1, deduction=0.5, cap=1),)))
    assert (total_of(world, first).points, total_of(world, first).complete) == (7.5, False)
    ta = Marker(world, first)
    assert total_of(world, first).released and "Bring its comments here" in ta.html
    ta.do("stand")
    assert total_of(world, first).complete
    Marker(world, second).add("deduction", "No tests.", lines=(3,), points="3")
    ta.do("carry")
    assert not total_of(world, first).released
    assert "Name the 5." in [each["text"] for each in ta.marks(aside=True)]
    assert "No tests." in [each["text"] for each in ta.marks()]


@on_sqlite
def test_neither_of_two_overwrites_the_other_and_bad_input_changes_nothing(world):
    prepare(world)
    submission = hand_in(world, findings=(finding(5),))
    ta = Marker(world, submission)
    mark = ta.add("comment", "Good 100% of it.", lines=(2,))
    other = Marker(world, submission, "instructor")
    ta.do("change", mark=mark, revision=1, kind="comment", text="Good names.")
    assert "just changed" in other.attempt("finish", revision=other.fact("revision"))["refusal"]
    for action in ("change", "delete"):
        reply = other.attempt(action, mark=mark, revision=1, kind="comment", text="Bad names.")
        assert "The ta has just changed" in reply["refusal"] and "Good names." in reply["html"]
    other.do("delete", mark=mark, revision=reply["revision"])
    other.do("restore", mark=mark, revision=reply["revision"] + 1)
    assert ta.waive(0) == other.waive(0)
    earlier = f"{world.assignment_url}/marking/earlier?q="
    assert [it["text"] for it in ta.browser.get(f"{earlier}NAMES+go").json] == ["Good names."]
    assert ta.browser.get(f"{earlier}%25").json == []

    line = {"kind": "comment", "text": "x", "file": "Meter.java", "first_line": 1, "last_line": 1}
    before = ta.marks()
    for wrong in [
        {"text": " "},
        {"text": "x" * 10_001},
        {"kind": "waiver"},
        {"kind": "item", "item": "9" * 30},
        {"kind": "deduction", "points": "0"},
        {"kind": "credit", "points": "1", "category": 999},
        {"last_line": 13},
        {"first_line": 2},
        {"file": "Other.java"},
        {"page": 1, "x_percent": "nan", "y_percent": 1},
    ]:
        assert ta.attempt("add", **line | wrong)["refusal"], wrong
    assert ta.attempt("waive", finding="0:7", result=ta.fact("result"))["refusal"]
    elsewhere = Marker(world, hand_in(world, "classmate"))
    assert "no such comment" in elsewhere.attempt("delete", mark=mark, revision=4)["refusal"]
    assert ta.marks() == before


@on_sqlite
def test_a_waiver_tells_nothing_of_a_hidden_finding(world):
    prepare(world)
    submission = hand_in(world, findings=(finding(5, "Secret", visibility=Visibility.HIDDEN),))
    ta = Marker(world, submission)
    ta.waive(0)
    ta.finish()
    world.browser("instructor").submit(f"{world.assignment_url}/marking/release")
    json = world.program("student").get(f"/api/submissions/{submission.id}").json
    lines = [{"label": "Manual points", "points": 10}]
    assert json["review"] == {"automatic_score": None, "lines": lines, "comments": []}
    assert (json["score"], json["steps"][0]["fraction"]) == (None, None)


@on_sqlite
def test_received_gives_way_to_manual_points(world):
    prepare(world)
    collected = styled({"Meter.java": CODE}).model_copy(
        update={"steps": (), "score": 0, "max_score": 10}
    )
    submission = hand_in(world, result=collected)
    ta = Marker(world, submission)
    ta.add("deduction", "Nothing works.", points="10")
    ta.finish()
    student = world.browser("student")
    urls = (
        f"/submissions/{submission.id}",
        f"{world.assignment_url}/submissions",
        world.course_url,
    )
    assert all("received" in student.read(url).lower() for url in urls)
    world.browser("instructor").submit(f"{world.assignment_url}/marking/release")
    for text in map(student.read, urls):
        assert "0 / 10" in text and "received" not in text.lower()


@on_sqlite
def test_a_released_deduction_keeps_a_resubmission_provisional_without_manual_points(world):
    prepare(world, {"assignment.toml": b'title = "Meter"'})
    final = styled({"Meter.java": CODE}).model_copy(update={"provisional": False})
    first = hand_in(world, result=final)
    assert total_of(world, first).complete
    ta = Marker(world, first)
    ta.add("deduction", "Copied.", points="4")
    ta.finish()
    world.browser("instructor").submit(f"{world.assignment_url}/marking/release")
    second = hand_in(world, files={"Meter.java": CODE + "\n"}, result=final)
    program = world.program("student")
    assert program.get(f"/api/submissions/{first.id}").json["score"] == 6
    assert program.get(f"/api/submissions/{second.id}").json["provisional"]
    Marker(world, second)
    assert not total_of(world, second).complete
