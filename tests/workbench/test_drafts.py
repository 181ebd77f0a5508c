"""Nothing that is typed gets lost, and nobody gets another's."""

import io
import zipfile
from datetime import timedelta

import pytest
from gradeline_server import blobs
from gradeline_server.database import utc_now
from gradeline_server.exams.models import ExamStart
from gradeline_server.submissions.models import Submission, Team, TeamMember
from gradeline_server.workbench.drafts import MAX_KEPT, Content, Desk
from sqlalchemy import select

from tests.web.conftest import shared_app, world  # noqa: F401
from tests.web.support import text_of
from tests.workbench.support import EXERCISE, publish, save, send_draft, sit_exam, state

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def kept(world, assignment, name="student"):  # noqa: F811
    with world.database.read() as session:
        return session.scalars(Desk(session, assignment.id, world.users[name].id).kept()).all()


@pytest.fixture
def student(world):  # noqa: F811
    return world.browser("student")


def test_a_draft_from_the_starter_to_a_submission_and_back(world, student):  # noqa: F811
    starter = {"starter/logo.png": PICTURE, "starter/notes.txt": "Café crème\r\n".encode("utf-16")}
    files = {path: data for path, data in EXERCISE.items() if path != "starter/greet.py"}
    url = (assignment := publish(world, files | starter)).url
    first = state(student, url)
    assert first["texts"] == {"greet.py": "", "notes.txt": "Café crème\n"}

    code = {"greet.py": "print('</script>')"}
    assert save(student, url, code, stored={"art/logo.png": first["stored"]["logo.png"]})[
        "revision"
    ]
    assert kept(world, assignment) == []
    assert "'</script>" not in student.get(f"{url}/editor").text
    assert "another tab" in student.submit(f"{url}/editor/submit", {"revision": 0}).json["refusal"]
    assert "Back to the editor" in student.read(send_draft(student, url, "submit").json["url"])
    with world.database.read() as session:
        submission = session.scalar(select(Submission))
        graded = blobs.get_files(session, submission.files_digest)
    assert graded == {"greet.py": code["greet.py"].encode(), "art/logo.png": PICTURE}

    student.submit(f"{url}/editor/open", {"source": "starter"})
    assert state(student, url)["texts"] == first["texts"]
    (before_reset,) = kept(world, assignment)
    assert before_reset.texts == code
    classmate = world.browser("classmate")
    for source, id in [("kept", before_reset.id), ("submission", submission.id)]:
        form = {"source": source, "id": id}
        assert classmate.submit(f"{url}/editor/open", form).status_code == 404
        student.submit(f"{url}/editor/open", {"source": "starter"})
        student.submit(f"{url}/editor/open", form)
        assert state(student, url)["texts"] == code

    form = {"source": "teammate", "id": world.users["student"].id}
    assert classmate.submit(f"{url}/editor/open", form).status_code == 404
    with world.database.write() as session:
        ids = {"assignment_id": assignment.id, "user_id": world.users["classmate"].id}
        session.add(TeamMember(**ids, team_id=session.scalar(select(Team.id))))
    assert "The student" in classmate.read(f"{url}/editor/earlier")
    classmate.submit(f"{url}/editor/open", form)
    assert state(classmate, url)["texts"] == code


def test_whatever_a_save_displaces_is_kept(world, student):  # noqa: F811
    url = (assignment := publish(world, EXERCISE)).url
    assert not save(student, url, {"a.py": "\0"}, writer="a", sequence=1)["displaced"]
    # Its reply was lost, so the page still has the old revision.
    assert not save(student, url, {"a.py": "2"}, writer="a", sequence=3, revision=0)["displaced"]
    save(student, url, {"a.py": "overtaken"}, writer="a", sequence=2)
    assert save(student, url, {"a.py": "3"}, writer="b", revision=1)["displaced"]
    left = {"left_behind": "1"}
    assert save(student, url, {"a.py": "old"}, writer="c", revision=1, form=left)["set_aside"]
    save(student, url, {"renamed.py": "3"})
    save(student, url, {})
    copies = [each.texts for each in kept(world, assignment)]
    assert copies == [{"renamed.py": "3"}, {"a.py": "old"}, {"a.py": "2"}]

    with world.database.write() as session:
        desk = Desk(session, assignment.id, world.users["student"].id)
        for number in range(MAX_KEPT):
            desk.keep(Content({"a.py": str(number)}, {}), "Filler", utc_now())
    assert [each.reason for each in kept(world, assignment)] == ["Filler"] * MAX_KEPT

    for bad, words in [
        ({"texts": {"../a.py": ""}}, "can't be called"),
        ({"texts": {"a\n.py": ""}}, "can't be called"),
        ({"texts": {"a.py": "x" * 1_000_001}}, "1 MB"),
        ({"texts": {"a.py": 1}}, "couldn't read"),
        ({"texts": {}, "stored": {"a": assignment.current_version.files_digest}}, "couldn't read"),
    ]:
        assert words in save(student, url, **bad)["refusal"]
    assert "no files" in send_draft(student, url, "submit").json["refusal"]


def test_typing_after_an_exam_is_kept_for_staff_and_changes_no_draft(world, student):  # noqa: F811
    url, user = (exam := sit_exam(world)).url, world.users["student"]
    save(student, url, {"greet.py": "in time"})
    assert "takes no uploads" in text_of(student.submit(f"{url}/practice"))
    with world.database.write() as session:
        session.get(ExamStart, (exam.id, user.id)).started_at -= timedelta(minutes=31)

    assert save(student, url, {"greet.py": "too late"})["time_up"]
    student.submit(f"{url}/editor/open", {"source": "kept", "id": kept(world, exam)[0].id})
    assert state(student, url)["texts"] == {"greet.py": "in time"}
    for action in ("submit", "practice"):
        assert "refusal" in send_draft(student, url, action).json
    assert "time is up" in student.submit(f"{url}/terminal").json["refusal"]

    ta, page = world.browser("ta"), f"{url}/editor/students/{user.id}"
    assert "The student" in ta.read(f"{url}/editor/students")
    assert "in time" in ta.read(page)
    late = ta.get(f"{page}?download={kept(world, exam)[0].id}").data
    assert zipfile.ZipFile(io.BytesIO(late)).read("greet.py") == b"too late"
