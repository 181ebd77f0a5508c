"""Assignments that use uploaded plugins, or bring their own."""

import io
import zipfile

import gradeline_sandbox
import pytest
from gradeline_pipeline import Grader
from gradeline_server.assignments.models import Assignment
from gradeline_server.jobs.grading import Grading
from gradeline_server.plugins import checks
from gradeline_server.plugins.pins import stored_pins
from gradeline_server.plugins.policy import current_policy, settings_of
from gradeline_server.submissions.models import Submission
from gradeline_server.web.transfers import zipped

from tests.support.server import gradeline
from tests.support.waiting import wait_for
from tests.support.workers import working
from tests.web.plugin_support import ESSAY, LONG_ESSAY, add_essay, add_plugin, check_next, tidy
from tests.web.support import files, on_sqlite, text_of

WITH_OWN = ESSAY | {f"plugins/tidy/{path}": content for path, content in tidy().items()}


def current(world, assignment):
    with world.database.read() as session:
        version = session.get_one(Assignment, assignment.id).current_version
        return version.number, stored_pins(session, version.id)


def worker(world, grader):
    return working(world.database, world.app.extensions["gradeline"].settings, grader)


def graded(world, assignment_id):
    """The address of the student's report."""
    url = f"/api/assignments/{assignment_id}/submissions"
    id = world.program("student").post(url, data=files(("essay.txt", LONG_ESSAY))).json["id"]

    def has_result():
        with world.database.read() as session:
            return session.get_one(Submission, id).current_result

    wait_for(has_result, seconds=300)
    return f"/submissions/{id}"


def test_an_assignment_keeps_its_pin_until_it_is_upgraded(world):
    first = add_plugin(world)
    essay, browser = add_essay(world), world.browser("instructor")
    second, url = add_plugin(world, tidy("2.0")), f"/assignments/{essay.id}"
    browser.submit(f"{url}/versions", files(("a.zip", zipped(ESSAY | {"statement.md": b"Hi"}))))
    assert current(world, essay) == (2, (first.digest,))
    assert "Upgrade to 2.0" in browser.read(f"{url}/plugins")
    assert "Go back to 1.0" in text_of(browser.submit(f"{url}/plugins/{second.id}"))
    assert current(world, essay) == (3, (second.digest,))

    renamed = add_plugin(world, tidy("3.0", replace=("columns", "width")))
    assert "doesn't fit tidy 3.0" in text_of(browser.submit(f"{url}/plugins/{renamed.id}"))
    foreign = add_plugin(world, course=world.other_course)
    assert browser.submit(f"{url}/plugins/{foreign.id}").status_code == 404
    assert current(world, essay) == (3, (second.digest,))


@on_sqlite
def test_the_download_can_be_graded_anywhere_and_uploaded_again(world, tmp_path):
    add_plugin(world)
    essay, browser = add_essay(world), world.browser("instructor")
    archive = browser.get(f"/versions/{essay.current_version.id}/download").data
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "hw")
    (tmp_path / "essay.txt").write_bytes(LONG_ESSAY)
    assert "9 / 10" in gradeline("grade", tmp_path / "hw", tmp_path / "essay.txt").stdout
    reply = browser.submit(f"/assignments/{essay.id}/versions", files(("a.zip", archive)))
    assert "nothing changed" in text_of(reply)


def test_only_workers_check_an_assignments_own_plugins(world, monkeypatch):
    program, url = world.program("instructor"), f"/api{world.course_url}/assignments"
    with monkeypatch.context() as patch:
        patch.setattr(checks, "WAIT_SECONDS", 0)
        patch.delattr(gradeline_sandbox, "Sandbox")
        reply = program.post(url, data=files(("a.zip", zipped(WITH_OWN))))
        assert "plugins/tidy is still being checked" in reply.json["message"]
    assert check_next(world).plugin_version is None
    monkeypatch.delattr(gradeline_sandbox, "Sandbox")
    id = program.post(url, data=files(("a.zip", zipped(WITH_OWN)))).json["id"]
    assert "Essay" in world.browser("student").read(f"/assignments/{id}")


@on_sqlite
def test_an_own_plugin_is_checked_within_the_upload_and_grades(world, grader):
    program, url = world.program("instructor"), f"/api{world.course_url}/assignments"
    with worker(world, grader):
        broken = WITH_OWN | {"plugins/tidy/__init__.py": b"import missing"}
        message = program.post(url, data=files(("a.zip", zipped(broken)))).json["message"]
        assert message.startswith("plugins/tidy: ")
        assert "No module named 'missing'" in message
        id = program.post(url, data=files(("a.zip", zipped(WITH_OWN)))).json["id"]
        assert "This line is too long." in world.browser("student").read(graded(world, id))


@on_sqlite
@pytest.mark.parametrize(
    ("fault", "for_staff"),
    [
        ("raise KeyError('inner detail')", "KeyError: 'inner detail'"),
        ("return 'inner detail'", "not an Outcome"),
        ("while True: pass", "stopped at its cpu limit"),
    ],
)
def test_a_faulty_step_is_a_grader_error_that_only_staff_can_read(world, fault, for_staff):
    add_plugin(
        world, tidy(replace=("    findings = tuple(", f"    {fault}\n    findings = tuple("))
    )
    essay = add_essay(world)
    with Grader(policy=lambda: current_policy(world.database)) as grader, worker(world, grader):
        save_policy(world, plugin_seconds=1)
        report = graded(world, essay.id)
    assert for_staff in world.browser("ta").read(report)
    page = world.browser("student").read(report)
    assert not any(secret in page for secret in (for_staff, "inner detail", "__init__.py"))
    assert world.program("student").get(f"/api{report}").json["status"] == "grader_error"


def save_policy(world, **changes):
    form = {
        name: " ".join(value) if isinstance(value, tuple) else int(value)
        for name, value in settings_of(current_policy(world.database)).items()
    }
    return world.browser("admin").submit("/admin/policy", form | changes)


def test_the_policy_is_checked_saved_audited_and_restored(world):
    default, admin = current_policy(world.database), world.browser("admin")
    for wrong in ({"pypi_deny": "numpy==2"}, {"maven_deny": "junit"}, {"limits_memory_mb": 1}):
        assert save_policy(world, **wrong).status_code == 422
    assert save_policy(world, network_hosts="https://git.example.edu/a").status_code == 422
    save_policy(world)
    assert "Changed the policy" not in admin.read("/admin/audit")
    save_policy(world, pypi_allow="numpy,\r\nsci*", maven_allow="", network_hosts="*.test a:81")
    policy = current_policy(world.database)
    assert (default.network_hosts, policy.network_hosts) == ((), ("*.test", "a:81"))
    assert (policy.pypi.allow, policy.maven.allow) == (("numpy", "sci*"), ())
    assert "pypi allow from [*] to [numpy sci*]" in admin.read("/admin/audit")
    assert 'value="600"' in admin.get("/admin/policy").text
    admin.submit("/admin/policy/reset")
    assert current_policy(world.database) == default


@on_sqlite
def test_the_policy_holds_for_packages_that_an_assignment_names(world):
    settings = b'title = "R"\n[[steps]]\nuse = "script.run"\npoints = 1\ncommand = "true"\n'
    folder = zipped({"assignment.toml": settings + b'conda = ["r-base"]\n'})
    save_policy(world, conda_deny="r-*")
    url = f"/api{world.course_url}/assignments"
    id = world.program("instructor").post(url, data=files(("a.zip", folder))).json["id"]
    refusal = "r-base is not allowed on this server"
    with (
        Grader(policy=lambda: current_policy(world.database)) as grader,
        worker(world, grader) as running,
    ):
        assert refusal in world.browser("ta").read(graded(world, id))

        def report(failures):
            running.pulse.report_prepared(failures)
            wait_for(lambda: refusal in world.browser("ta").read(f"/assignments/{id}"))
            assert refusal not in world.browser("student").read(f"/assignments/{id}")
            running.stop()

        Grading(world.database, grader).keep_prepared(running.stopping, report)
