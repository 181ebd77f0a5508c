"""One assignment is published, checked, audited, amended and replayed, by a real worker."""

import json
import threading
import zipfile
from datetime import timedelta
from io import BytesIO
from types import SimpleNamespace

import pytest
from gradeline_server.accounts.services import add_user
from gradeline_server.app import create_app
from gradeline_server.assignments.services import add_assignment
from gradeline_server.checks.courtesy import Courtesy, SteppedAside
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_member
from gradeline_server.database import utc_now
from gradeline_server.jobs.models import Job
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import Submission
from gradeline_server.submissions.services import submit
from sqlalchemy import func, select, update

from tests.examining.support import assignment_of, encoded
from tests.support.server import gradeline
from tests.support.waiting import wait_for
from tests.support.workers import working
from tests.web.support import World, result, text_of

RIGHT = "def leap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)\n"
NAIVE = "def leap(year):\n    return year % 4 == 0\n"
FOLDER = {
    "solution/years.py": RIGHT,
    "starter/years.py": "def leap(year):\n    return False\n",
    "reference/test_years.py": """
        from years import leap
        def test_leap():
            assert leap(2024)
        def test_common():
            assert not leap(2023)
        """,
}
ADAS_TESTS = '''
    """Tests by Ada Quill."""
    from years import leap
    def unused():
        return "never called"
    def test_wrong():
        assert not leap(2000)
    def test_quill_century():
        # I, Ada Quill, thought of this.
        assert not leap(1900)
    '''
CLASS = {
    "ada": {"years.py": RIGHT, "test_years.py": ADAS_TESTS},
    "student": {"years.py": NAIVE},
    "classmate": {"years.py": f"# Mine.\n{NAIVE}", "test_mine.py": ADAS_TESTS},
    "lost": {"years.py": "def leap(year):\n    return True\n"},
}


def settle(world):
    def is_idle():
        with world.database.read() as session:
            return not session.scalar(select(func.count(Job.id)))

    wait_for(is_idle, seconds=600)


def scores(world):
    with world.database.read() as session:
        return [
            it.current_result.score for it in session.scalars(select(Submission).order_by("id"))
        ]


def new_world(folder):
    settings = Settings(data_dir=folder)
    app = create_app(settings)
    app.testing = True
    return World(app), settings


@pytest.fixture(scope="module")
def world(tmp_path_factory, rehearser):
    world, settings = new_world(tmp_path_factory.mktemp("examining"))
    with world.database.write() as session:
        for username, name in (("ada", "Ada Quill"), ("lost", "Lou Lost")):
            world.users[username] = user = add_user(
                session, username, name, password_hash=None, actor_id=None
            )
            add_member(session, world.course, user, Role.STUDENT, actor_id=None)
    folder = assignment_of(["python.compile", "python.reference-tests"], FOLDER)
    world.assignment = add_assignment(world.database, world.course.id, folder, actor_id=None)
    world.assignment_url = f"/assignments/{world.assignment.id}"
    world.submissions = {
        name: submit(
            world.database,
            assignment_id=world.assignment.id,
            user_id=world.users[name].id,
            uploads=list(encoded(files).items()),
            files=encoded(files),
            arrived_at=utc_now(),
        )
        for name, files in CLASS.items()
    }
    with working(world.database, settings, rehearser.grader):
        settle(world)
        world.check = world.program("ta").get(f"/api{world.assignment_url}/check").json
        world.pages = {it: world.browser(it).read(world.assignment_url) for it in ("ta", "student")}
        world.pages["check"] = world.browser("ta").read(f"{world.assignment_url}/check")
        world.browser("instructor").submit(f"{world.assignment_url}/class-audit")
        settle(world)
    yield world
    world.database.close()


def test_publishing_checks_the_assignment_for_staff(world):
    assert (world.check["status"], world.check["sound"]) == ("finished", True)
    *others, mutants = world.check["checks"]
    assert {it["status"] for it in others} <= {"passed", "unchecked"}
    assert mutants["status"] == "remark"
    assert {(it["file"], it["line"]) for it in mutants["mutants"]} == {("years.py", 2)}
    assert "found this version sound, with 1 remark" in world.pages["ta"]
    assert "years.py, line 2" in world.pages["check"]
    assert "sound" not in world.pages["student"]


def test_the_audit_finds_a_gap_and_one_click_closes_it(world):
    instructor, url = world.browser("instructor"), f"{world.assignment_url}/class-audit"
    page = instructor.read(url)
    assert "3 passed every reference test. Of 4 tests by students, 2 differed, and 1 of" in page
    assert "catches 2 submissions Failed by The student ; The classmate . Written by Ada" in page
    assert "test_wrong" not in page
    assert scores(world) == [100, 100, 100, 50]

    assert "Write a hint" in text_of(instructor.submit(f"{url}/1", {"hint": " "}))
    assert instructor.submit(f"{url}/1").request.path.startswith("/regrades/")
    assert "already been added" in text_of(instructor.submit(f"{url}/1"))
    assert scores(world) == [100, 100, 100, 50]
    version_id = world.assignment.current_version.id + 1
    folder = zipfile.ZipFile(BytesIO(instructor.get(f"/versions/{version_id}/download").data))
    [added] = (it for it in folder.namelist() if "reference/test_case_" in it)
    assert folder.read(added).decode() == (
        "from years import leap\ndef test_Anon_century():\n    assert not leap(1900)\n"
    )
    [settings] = (it for it in folder.namelist() if it.endswith("assignment.toml"))
    assert "Check a less usual case of leap." in folder.read(settings).decode()


def bundle_of(world, reader, name):
    with world.database.read() as session:
        submission = session.get_one(Submission, world.submissions[name].id)
    url = f"/submissions/{submission.id}/replay/{submission.current_result_id}"
    return world.browser(reader).get(url).data


def test_a_bundle_gives_the_same_verdicts_or_says_which_differ(world, tmp_path):
    (bundle := tmp_path / "replay.zip").write_bytes(bundle_of(world, "instructor", "lost"))
    same = gradeline("grade", str(bundle), "--json")
    assert same.returncode == 0, same.stderr
    assert json.loads(same.stdout)["replay"] == {"matches": True, "differences": [], "notes": []}

    zipfile.ZipFile(bundle).extractall(folder := tmp_path / "unpacked")
    (folder / "submission/years.py").write_text(RIGHT)
    mended = gradeline("grade", str(folder))
    assert mended.returncode == 1
    assert "test_years.test_common: failed, then passed" in mended.stderr

    (folder / "replay.json").write_text("{}")
    damaged = gradeline("grade", str(folder))
    assert (damaged.returncode, "replay.json is damaged" in damaged.stderr) == (2, True)


def test_a_blind_graders_bundle_names_nobody(world):
    world.browser("instructor").submit(f"{world.assignment_url}/marking/blind", {"blind": "on"})

    def text(reader):
        archive = zipfile.ZipFile(BytesIO(bundle_of(world, reader, "ada")))
        return b"".join(map(archive.read, archive.namelist())).lower()

    assert b"quill" in text("instructor")
    assert b"quill" not in text("ta")


def test_background_work_waits_for_students_and_gives_up_the_slow_slot(tmp_path):
    world, _ = new_world(tmp_path)
    waits = []

    class Cancel(threading.Event):
        def wait(self, seconds):
            waits.append(seconds)
            with world.database.write() as session:
                session.execute(update(Job).values(slow=True))

    Courtesy(world.database, Cancel())()
    assert not waits
    world.hand_in()
    with pytest.raises(SteppedAside):
        Courtesy(world.database, Cancel())()
    assert len(waits) == 1
    world.database.close()


def test_a_check_waits_for_a_lull(tmp_path):
    world, waits = World(create_app(Settings(data_dir=tmp_path))), []
    cancel = SimpleNamespace(is_set=lambda: bool(waits), wait=waits.append)
    world.hand_in(graded_as=result())
    Courtesy(world.database, cancel)()
    assert not waits
    Courtesy(world.database, cancel, timedelta(hours=1))()
    assert len(waits) == 1
    world.database.close()
