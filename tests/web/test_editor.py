"""Starting a draft, editing its chain and files, and trying it."""

from gradeline_server.demo.examples import EXAMPLES, example_names, read_example
from gradeline_server.editor.models import Trial
from gradeline_server.jobs.models import Job
from gradeline_server.submissions.models import StoredResult, Submission
from gradeline_server.web.transfers import zipped
from sqlalchemy import func, select

from tests.support.waiting import wait_for
from tests.support.workers import working
from tests.web.editor_support import Editor, unzipped
from tests.web.support import FOLDER, World, files, result, text_of

BINARY = bytes(range(256)) * 4


def count(world, model):
    with world.database.read() as session:
        return session.scalar(select(func.count()).select_from(model))


def test_every_example_starts_a_draft_with_no_problem(make_app, grader):
    world = World(make_app())
    for name in example_names():
        editor = Editor(world, f"example:{name}")
        assert editor.files() == read_example(EXAMPLES / name).files
        if any(path.startswith("plugins/") for path in editor.files()):
            assert "Check it now" in editor.browser.read(editor.url)
            with working(world.database, world.app.extensions["gradeline"].settings, grader):
                editor.post("plugins")
        assert editor.data()["verdict"]["problems"] == [], name


def test_a_draft_is_unseen_until_it_is_published(world):
    editor = Editor(world, "blank")
    assert editor.set_chain({"title": "Essay", "manual_points": 10}) == {}
    assert "Essay" not in world.browser("student").read(world.course_url)
    assert "Drafts Essay" in editor.browser.read(world.course_url)
    assert "The assignment is published" in editor.save()
    assert "Essay" in world.browser("student").read(world.course_url)
    assert editor.browser.get(editor.url).status_code == 404
    assert Editor(world, "blank").url != editor.url


def test_only_ones_own_assignments_can_be_copied(world):
    start = f"assignment:{world.assignment.id}"
    assert Editor(world, start).files() == FOLDER
    outsider, url = world.browser("outsider"), f"/courses/{world.other_course.id}"
    assert "Meter" not in outsider.read(f"{url}/assignments/new")
    for wrong in (start, "example:../examples", "chain:1", ""):
        assert "no longer there" in text_of(outsider.submit(f"{url}/drafts", {"start": wrong}))


def test_problems_name_their_field_and_the_wrong_values_are_kept(world):
    editor = Editor(world, "blank")
    steps = [
        {"use": "java.coverage", "goal": "most", "colour": 1, "points": -1},
        {"use": "io.tests", "exit_status": 300, "cases": {"a": {"weight": -2}}},
        {"use": "java.compiel"},
    ]
    problems = editor.set_chain({}, *steps)
    assert problems.pop(("steps", 2)).endswith("Did you mean `java.compile`?")
    assert problems == {
        ("title",): "Fill this in.",
        ("steps", 0, "goal"): "This should be a number, such as 2.5.",
        ("steps", 0, "colour"): "There is no such option. Remove it.",
        ("steps", 0, "points"): "This should be greater than or equal to 0.",
        ("steps", 1, "exit_status"): "This should be less than or equal to 255.",
        ("steps", 1, "cases", "a", "weight"): "This should be greater than or equal to 0.",
    }
    assert editor.data()["steps"] == steps
    assert "can't be saved yet" in text_of(editor.post("review", {"revision": 1}))

    tests, build = {"use": "java.student-tests"}, {"use": "java.compile"}
    assert "`java.compile` before it" in editor.set_chain({"title": "T"}, tests)["steps", 0]
    assert "is missing" in editor.set_chain({"title": "T"}, build, tests)["points",]


def test_broken_settings_can_be_fixed_as_a_file(world):
    editor = Editor(world)
    editor.write("assignment.toml", 'title = "Meter')
    assert "line 1 is not valid TOML" in editor.browser.read(editor.url)
    editor.write("assignment.toml", 'title = "Meter"')
    assert editor.data()["keys"] == {"title": "Meter"}


def test_a_saved_chain_starts_a_draft_without_the_files(world):
    editor = Editor(world)
    step = {"use": "java.style", "points": 5}
    editor.set_chain({"title": "Meter", "required_files": ["A.java"]}, step)
    assert "The chain is saved" in text_of(editor.post("reuse", {"name": "Usual"}))
    assert "Choose another name" in text_of(editor.post("reuse", {"name": "Usual"}))
    page = editor.browser.get(f"{world.course_url}/assignments/new").text
    number = page.partition('value="chain:')[2].partition('"')[0]
    new = Editor(world, f"chain:{number}")
    assert (new.data()["keys"], new.data()["steps"]) == ({"title": "Untitled assignment"}, [step])
    assert new.files().keys() == {"assignment.toml", "statement.md"}
    editor.browser.submit(f"/chains/{number}/delete")
    assert "Usual" not in editor.browser.read(f"{world.course_url}/assignments/new")


def test_files_are_created_uploaded_renamed_and_deleted(world):
    editor = Editor(world)
    editor.post("files/new", {"new_path": "Reference\\a.in"})
    assert editor.write("reference/a.in", "\né </textarea>\n")["stored"]
    editor.upload(("x.jar", BINARY), ("kept.zip", kept := zipped({"k": b"1"})), folder="lib/")
    editor.upload(("more.zip", zipped({"sub/b.in": b"2"})), folder="reference", unpack="y")
    editor.post("files/rename?path=reference", {"renamed": "cases"})
    editor.post("files/delete?path=starter/Meter.java")
    assert "is binary" in editor.browser.read(f"{editor.url}/files?path=lib/x.jar")
    editor.save()
    with world.database.read() as session:
        version = session.get_one(type(world.assignment), world.assignment.id).current_version
    assert unzipped(editor.browser.get(f"/versions/{version.id}/download")) == {
        "assignment.toml": FOLDER["assignment.toml"],
        "statement.md": FOLDER["statement.md"],
        "cases/MeterTest.java": FOLDER["reference/MeterTest.java"],
        "cases/a.in": "\né </textarea>\n".encode(),
        "cases/sub/b.in": b"2",
        "lib/x.jar": BINARY,
        "lib/kept.zip": kept,
    }


def test_a_refused_change_to_files_changes_nothing(world):
    editor = Editor(world)
    for action, form, reason in [
        ("new", {"new_path": "../x"}, "leads outside"),
        ("new", {"new_path": " "}, "Give a name"),
        ("new", {"new_path": "data/"}, "Add the file's name"),
        ("new", {"new_path": "STATEMENT.md"}, "exists already"),
        ("new", {"new_path": "statement.md/x"}, "both a file and a folder"),
        ("new", {"new_path": "x" * 300}, "too long"),
        ("new", {"new_path": ".git/config"}, "is dropped"),
        ("rename?path=statement.md", {"renamed": "starter/Meter.java"}, "exists already"),
        ("rename?path=absent", {"renamed": "x"}, "no longer has"),
        ("delete?path=assignment.toml", {}, "has to stay"),
        ("delete", {}, "no longer has"),
        ("upload", {}, "No file was sent"),
    ]:
        assert reason in text_of(editor.post(f"files/{action}", form)), (action, form)
    assert editor.files() == FOLDER


def test_text_in_any_encoding_is_shown_and_kept_until_it_is_edited(world):
    editor, text = Editor(world), "Le café coûte très cher à Noël.\r\n"
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        editor.upload(("a.txt", text.encode(encoding)))
        assert text.strip() in editor.browser.read(f"{editor.url}/files?path=a.txt")
        assert editor.files()["a.txt"] == text.encode(encoding)
    editor.write("a.txt", "thé\n")
    assert editor.files()["a.txt"] == "thé\r\n".encode()


def test_a_trial_is_graded_by_a_worker_and_touches_no_grade(world, grader):
    submission = world.hand_in("student", result())
    editor = Editor(world)
    assert "no model solution yet" in text_of(editor.post("trials", {"on": "solution"}))
    assert "would reject" in text_of(editor.post("trials", files(("Other.java", b"x"))))
    editor.set_chain({"title": "Meter", "manual_points": 7})
    page = editor.browser.submit(f"/submissions/{submission.id}/trial")
    assert "Submission 1 by The student" in text_of(page)
    assert "Next in the queue" in text_of(page)
    doomed = Editor(world, "blank")
    doomed.post("trials", files(("a.txt", b"x")))
    doomed.post("discard")
    with working(world.database, world.app.extensions["gradeline"].settings, grader):
        wait_for(lambda: count(world, Job) == 0)
    assert "Meter.java" in editor.browser.read(f"{editor.url}/trials")
    assert [count(world, each) for each in (Trial, Submission, StoredResult)] == [1, 1, 1]
    editor.write("statement.md", "new")
    assert "The draft has changed since" in editor.browser.read(f"{editor.url}/trials")


def test_a_chain_with_no_steps_gives_a_receipt_and_not_a_zero(world, grader):
    student = world.browser("student")
    page = student.submit(f"{world.assignment_url}/submissions", files(("Meter.java", BINARY)))
    with working(world.database, world.app.extensions["gradeline"].settings, grader):
        wait_for(lambda: count(world, Job) == 0)
    report = student.read(page.request.path)
    assert "The files were received" in report
    assert "Staff will grade them" in report
    assert "Meter.java" in report
    assert "Your latest upload: Received" in student.read(world.assignment_url)
    assert "Received" in student.read(world.course_url)
    assert "0 / 100" not in report + student.read(f"{world.assignment_url}/submissions")
