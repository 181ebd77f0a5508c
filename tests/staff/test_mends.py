import json
import re

import pytest
from gradeline_sdk import Result, Visibility
from gradeline_server.marking.masks import Mask, Person
from gradeline_server.mends.editing import edited_content, shown_content
from gradeline_server.mends.effects import effect_of
from gradeline_server.regrading import applying, services
from gradeline_server.regrading.models import Change, Regrade
from gradeline_server.teams.models import Forming
from gradeline_server.teams.regrouping import regroup
from gradeline_server.teams.settings import set_rule
from gradeline_server.workbench.drafts import Content
from sqlalchemy import select

from tests.marking.support import Marker, finding, hand_in, prepare, styled
from tests.staff.support import grade_of, release, scored, work_off
from tests.web.support import GRADER_ERROR, on_sqlite, text_of


def send(world, worth, who="student", **changes):
    files = {"Meter.java": f"// Zoë Quill\nworth {worth}\n"}
    raw = {path: text.encode() for path, text in files.items()}
    return hand_in(world, who, files, result=scored(raw, **changes))


def mend(world, submission, text, grade=scored):
    draft = {"texts": {"Meter.java": text}, "stored": {}, "revision": 0, "writer": "m"}
    form = {"draft": json.dumps(draft | {"sequence": 0})}
    reply = world.browser("ta").submit(f"/submissions/{submission.id}/mend", form)
    work_off(world, grade)
    return reply.json["url"] if reply.json else text_of(reply)


def use(world, url, deduction="2", **more):
    form = {"deduction": deduction, "reason": "A semicolon", **more}
    return world.browser("ta").submit(f"{url}/use", form)


def all_that_the_student_sees(world, submission):
    student, program = world.browser("student"), world.program("student")
    pages = (f"/submissions/{submission.id}", f"{world.assignment_url}/submissions")
    replies = (f"/api/submissions/{submission.id}", f"/api{world.assignment_url}/submissions")
    return [*map(student.read, pages), *(program.get(it).json for it in replies), grade_of(world)]


@pytest.mark.parametrize(
    ("original", "mended", "deduction", "points"),
    [(0, 9, 2, 7), (8, 9, 2, 0), (9, 4, 2, 0), (None, 9, 0, 9), (3, None, 1, 0)],
)
def test_mending_never_lowers_a_score(original, mended, deduction, points):
    assert effect_of(original, mended, deduction, "visible").points == points


def test_a_copy_counts_once_released_and_follows_regrades_and_teams(world):
    prepare(world)
    draft, broken = send(world, 4), send(world, 0)
    before = all_that_the_student_sees(world, broken)
    assert "same as the student's" in mend(world, broken, "// Zoë Quill\nworth 0\n")
    url = mend(world, broken, "// Zoë Quill\nworth 9\n")
    assert grade_of(world, staff=True).submission_id == draft.id
    assert "as a number" in text_of(use(world, url, "some"))
    assert "Deduction for mending −2" in text_of(use(world, url))
    Marker(world, broken).finish()
    assert grade_of(world, staff=True).score == 9 - 2 + 10
    assert all_that_the_student_sees(world, broken) == before
    student = world.browser("student")
    assert student.get(url).status_code == 404

    release(world)
    assert (grade_of(world).submission_id, grade_of(world).score) == (broken.id, 17)
    assert world.program("student").get(f"/api/submissions/{broken.id}").json["score"] == 17
    assert "-worth 0 +worth 9" in student.read(url)
    assert (
        len(world.program("student").get(f"/api{world.assignment_url}/submissions").json["items"])
        == 2
    )
    assert student.get(url.replace(f"/{broken.id}/", f"/{draft.id}/", 1)).status_code == 404

    actor = {"actor_id": world.users["instructor"].id}
    with world.database.write() as session:
        regrade_id = services.start(session, world.assignment.id, **actor).id
    work_off(world, lambda files: scored(files, shift=1))
    with world.database.read() as session:
        assert session.execute(select(Change.before, Change.after)).all() == [(17, 18)]
        seen = applying.edition_of(session.get_one(Regrade, regrade_id))
    assert grade_of(world).score == 17
    applying.apply(world.database, regrade_id, seen=seen, never_lower=False, **actor)
    assert grade_of(world).score == 18
    later = mend(world, broken, "worth 8")
    assert "just changed which copy" in text_of(use(world, later))
    use(world, later, "0", seen=url.rpartition("/")[2])
    with world.database.write() as session:
        applying.undo(session, regrade_id, **actor)
    assert grade_of(world).score == 18 and student.get(url).status_code == 404

    world.browser("ta").submit(f"/submissions/{broken.id}/regrade")
    work_off(world, lambda files: GRADER_ERROR if b"8" in files["Meter.java"] else scored(files))
    assert grade_of(world).score == 18

    pair = [world.users[who].id for who in ("student", "classmate")]
    with world.database.write() as session:
        set_rule(session, world.assignment, Forming.STAFF, 2, **actor)
        regroup(session, world.assignment, [pair], **actor)
        regroup(session, world.assignment, [pair[:1], pair[1:]], leavers_keep_work=True, **actor)
    grades = [grade_of(world, who) for who in ("student", "classmate")]
    assert [it.score for it in grades] == [18, 18]
    (keeper,) = (
        who for who in ("student", "classmate") if grade_of(world, who).submission_id == broken.id
    )
    world.browser("ta").submit(f"{later}/undo")
    assert sorted(grade_of(world, who).score for who in ("student", "classmate")) == [4, 18]
    assert world.browser(keeper).get(later).status_code == 404


@on_sqlite
def test_a_rejected_upload_can_be_mended_and_hidden_tests_stay_hidden(world):
    prepare(world)
    rejected = Result(status="rejected", title="Meter", max_score=20, message="No Meter.java")
    submission = hand_in(world, files={"meter.java": "worth 9"}, result=rejected)
    failed = mend(world, submission, "worth 9", lambda files: GRADER_ERROR)
    assert "Grade it again" in text_of(use(world, failed))
    world.browser("ta").submit(f"{failed}/retry")
    work_off(world)
    use(world, failed, "1")
    Marker(world, submission).finish()
    release(world)
    assert grade_of(world).score == 18
    assert "Score 18" in world.browser("student").read(f"/submissions/{submission.id}")

    def with_hidden_step(files):
        step = scored(files).steps[0].model_copy(update={"visibility": Visibility.HIDDEN})
        return scored(files, steps=(step,), score=7.31)

    other = send(world, 0, "classmate")
    url = mend(world, other, "worth 7", with_hidden_step)
    use(world, url)
    Marker(world, other).finish()
    release(world)
    browser, program = world.browser("classmate"), world.program("classmate")
    pages = [url, f"/submissions/{other.id}", f"{world.assignment_url}/submissions"]
    seen = [*map(browser.read, pages), program.get(f"/api/submissions/{other.id}").text]
    assert grade_of(world, "classmate").withheld
    assert not re.search(r"\d\.31\b", " ".join(seen))


def test_a_blind_edit_changes_only_what_was_edited():
    mask = Mask((Person("Zoë Quill", "zquill7"),))
    code = "// By Zoë Quill\r\nclass QuillMeter {\r\n  QuillMeter next\r\n}\r\n".encode("cp1252")
    files = {"QuillMeter.java": code, "Quill.txt": b"Quill wrote\r\nthis\r\n"}
    shown = shown_content(files, mask)
    assert "Quill" not in repr(shown)
    texts = {
        "AnonMeter.java": shown.texts["AnonMeter.java"].replace("next", "next;"),
        "notes.txt": shown.texts["Anon.txt"],
    }
    untouched, changed = edited_content(files, mask, Content(texts, {}))
    assert untouched == {"notes.txt": files["Quill.txt"]}
    mended = "// By Zoë Quill\nclass QuillMeter {\n  QuillMeter next;\n}\n"
    assert changed.texts == {"QuillMeter.java": mended}


@on_sqlite
def test_a_finding_that_is_waived_and_mended_is_given_back_once(world):
    prepare(world)
    found = [finding(2, "Braces"), finding(5), finding(9, "Naming")]
    submission = hand_in(world, findings=found)
    marker = Marker(world, submission)
    marker.waive(0)
    marker.waive(1)
    marker.finish()
    assert grade_of(world, staff=True).score == 7 + 2 + 10
    seen = ""
    for left, deduction, automatic in [
        (found[1:], "0", 9),
        ([finding(6)], "0", 10),  # The mending moved it down a line.
        ([], "0.5", 9.5),
        ([], "3", 9),
    ]:
        text = f"// {len(left)} {deduction}"
        url = mend(world, submission, text, lambda files, left=left: styled({}, left))
        use(world, url, deduction, seen=seen)
        seen = url.rpartition("/")[2]
        assert grade_of(world, staff=True).score == automatic + 10
        assert f"{automatic + 10:g} / 20" in marker.browser.read(marker.url)
