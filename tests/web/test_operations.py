from gradeline_server.errors import StorageUnavailable
from prometheus_client.parser import text_string_to_metric_families

from tests.support.waiting import wait_for
from tests.support.workers import working
from tests.web.support import GRADER_ERROR, result, text_of


def test_the_overview_and_the_metrics_show_the_queue_and_the_errors(world):
    world.hand_in("student", result())
    world.hand_in("student", GRADER_ERROR)
    world.hand_in("classmate")
    page = world.browser("admin").read("/admin")
    for shown in (
        "No worker is running",
        "Waiting 1",
        "1 with a grader error",
        "Meter Programming",
    ):
        assert shown in page
    families = text_string_to_metric_families(world.program("admin").get("/metrics").text)
    samples = {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}
    assert samples["gradeline_jobs_waiting", "fresh"] == 1
    assert samples["gradeline_grader_errors",] == 1
    assert samples["gradeline_workers_alive",] == 0
    assert samples["gradeline_wait_seconds", "p95"] > 0


def test_health_follows_the_workers(world):
    def status():
        return world.program().get("/health").json["status"]

    assert status() == "no workers"
    with working(world.database, world.app.extensions["gradeline"].settings, grader=None):
        wait_for(lambda: status() == "ok")
        assert "Idle" in world.browser("admin").read("/admin")


def test_pages_explain_a_database_that_is_away(world, monkeypatch):
    student = world.browser("student")

    def away(connection=None):
        raise StorageUnavailable

    monkeypatch.setattr(world.database, "read", away)
    assert student.get("/health").status_code == 503
    assert student.get("/static/site.css").status_code == 200
    reply = student.get("/")
    assert reply.status_code == 503
    assert "can't reach its database" in text_of(reply)


def test_maintenance_lets_in_only_administrators(world):
    admin, student = world.browser("admin"), world.browser("student")
    assert admin.submit("/admin/maintenance", {"message": ""}).status_code == 422
    admin.submit("/admin/maintenance", {"message": "Back at <b>noon</b> UTC"})
    for reply in (student.get("/"), student.submit(f"{world.assignment_url}/submissions")):
        assert reply.status_code == 503
        assert "Back at &lt;b&gt;noon" in reply.text
    assert "noon" in world.program("student").get("/api/courses").json["message"]
    assert "noon" in world.browser().read("/sign-in")
    assert world.browser().sign_in("admin").status_code == 302
    assert world.program().get("/health").status_code == 200
    admin.submit("/admin/maintenance/end")
    assert student.get("/").status_code == 200
    assert "Started maintenance" in admin.read("/admin/audit")
