"""Sitting an exam."""

from datetime import timedelta

from gradeline_server.database import utc_now
from gradeline_server.deadlines.extensions import set_accommodation
from gradeline_server.deadlines.schedule import Extras
from gradeline_server.exams.collecting import collect
from gradeline_server.exams.models import Exam, ExamStart
from gradeline_server.submissions.models import Submission
from gradeline_server.workbench.drafts import Content, Desk
from sqlalchemy import update

from tests.teams.support import configure, enrol, submissions_of
from tests.web.support import World, files, on_sqlite, result, text_of

LAB, HOME = "192.0.2.5", "198.51.100.5"


def start(world, name, minutes_ago=0):
    world.browser(name).submit(f"{world.assignment_url}/exam/start")
    with world.database.write() as session:
        started = session.get_one(ExamStart, (world.assignment.id, world.users[name].id))
        started.started_at -= timedelta(minutes=minutes_ago)
        session.get_one(Exam, world.assignment.id).made_at -= timedelta(minutes=minutes_ago)


def upload(world, name="student"):
    url = f"/api{world.assignment_url}/submissions"
    return world.program(name).post(url, data=files(("Meter.java", b"class Meter {}")))


def seconds_left(world, name):
    return world.browser(name).get(f"{world.assignment_url}/exam/clock").json["seconds_left"]


@on_sqlite
def test_every_route_of_an_exam_is_closed_elsewhere_and_before_the_start(world):
    named = {"assignment": world.assignment, "submission": world.hand_in("student", result())}
    addresses, routes = (
        world.app.url_map.bind(""),
        world.app.extensions["gradeline.features"].routes,
    )
    requests = [
        (rule.endpoint, method, url, routes[rule.endpoint].by_token)
        for rule in world.app.url_map.iter_rules()
        if rule.arguments & named.keys()
        for url in [addresses.build(rule.endpoint, {it: named.get(it, 1) for it in rule.arguments})]
        for method in rule.methods - {"HEAD"}
    ]
    assert {"workbench.edit", "assignments.starter"} < {endpoint for endpoint, *_ in requests}
    browser, program = world.browser("student"), world.program("student")

    def reached():
        found = set()
        for endpoint, method, url, by_token in requests:
            reply = (program if by_token else browser).open(url, method=method)
            assert "Write a" not in reply.text
            if reply.status_code not in (403, 404):
                found.add(endpoint)
        return {each for each in found if not each.startswith("teams.")}

    configure(world, exam={"address_ranges": ["192.0.2.0/24"]})
    assert reached() == set()
    assert browser.get(world.assignment_url, environ_base={"REMOTE_ADDR": LAB}).status_code == 200
    assert "Write a" in world.browser("ta").read(world.assignment_url)
    configure(world, exam={"time_limit_minutes": 60})
    assert reached() == {"assignments.show", "exams.start"}


@on_sqlite
def test_only_a_proxy_that_is_counted_tells_the_address(world, make_app):
    def status(world, peer, forwarded=None):
        headers = {"X-Forwarded-For": forwarded} if forwarded else {}
        url, peer = f"/api{world.assignment_url}", {"REMOTE_ADDR": peer}
        return world.program("student").get(url, headers=headers, environ_base=peer).status_code

    proxied = World(make_app(proxies=1))
    for each in (world, proxied):
        configure(each, exam={"address_ranges": ["192.0.2.0/24"]})
    assert status(world, LAB) == status(proxied, HOME, LAB) == 200
    assert status(world, HOME, LAB) == status(world, LAB, HOME) == 403
    assert status(proxied, LAB, f"{LAB}, {HOME}") == status(proxied, LAB) == 403


@on_sqlite
def test_the_clock_runs_from_each_start(world):
    closes = (utc_now() + timedelta(hours=2)).isoformat()
    configure(world, due_at=closes, exam={"time_limit_minutes": 60})
    with world.database.write() as session:
        set_accommodation(
            session, world.course.id, world.users["classmate"], Extras(50), actor_id=None
        )
    assert "You have 90 minutes" in world.browser("classmate").read(world.assignment_url)
    start(world, "student", 70)
    start(world, "classmate", 70)
    start(world, "classmate")
    assert 15 * 60 < seconds_left(world, "classmate") <= 20 * 60
    assert (upload(world).status_code, upload(world, "classmate").status_code) == (422, 201)
    assert "Your time is up" in world.browser("student").read(world.assignment_url)

    instructor, own = world.browser("instructor"), f"/exam/{world.users['student'].id}"
    instructor.submit(f"{world.assignment_url}{own}/minutes", {"minutes": 600})
    assert 110 * 60 < seconds_left(world, "student") <= 120 * 60
    assert upload(world).status_code == 201
    instructor.submit(f"{world.assignment_url}{own}/undo")
    assert "Start the exam" in world.browser("student").read(world.assignment_url)


@on_sqlite
def test_the_settings_bind_until_nobody_can_submit(world):
    instructor, url = world.browser("instructor"), f"{world.assignment_url}/exam"
    assert "only with editor-only" in text_of(instructor.submit(url, {"no_paste": "y"}))
    assert "is not an address" in text_of(instructor.submit(url, {"addresses": "lab"}))
    instructor.submit(url, {"editor_only": "y", "no_paste": "y"})
    assert "takes no uploads" in upload(world).json["message"]
    assert 'type="file"' not in world.browser("student").get(world.assignment_url).text

    past, future = ((utc_now() + timedelta(hours=it)).isoformat() for it in (-1, 1))
    configure(world, due_at=past, exam={"address_ranges": [LAB], "time_limit_minutes": 5})
    extension = f"/api{world.assignment_url}/extensions/{world.users['classmate'].id}"
    world.program("instructor").put(extension, json={"due_at": future})
    assert world.browser("student").get(world.assignment_url).status_code == 403
    world.program("instructor").put(extension, json={})
    assert "Write a meter" in world.browser("student").read(world.assignment_url)


def test_what_was_typed_is_collected_when_time_runs_out(world):
    def type_in(name, path, minutes_ago):
        with world.database.write() as session:
            desk = Desk(session, world.assignment.id, world.users[name].id)
            content = Content({path: f"class Meter {{}} // {name}"}, {})
            desk.replace(content, "", utc_now() - timedelta(minutes=minutes_ago))

    enrol(world, "ana", "ben", "cy")
    configure(world, exam={"time_limit_minutes": 60}, policy={"counting": "last"})
    world.hand_in("ana", result(90))
    with world.database.write() as session:
        session.execute(update(Submission).values(submitted_at=utc_now() - timedelta(minutes=30)))
    for name, started, path, typed in [
        ("student", 65, "Meter.java", 6),
        ("classmate", 10, "Meter.java", 1),
        ("ana", 65, "Meter.java", 6),
        ("ben", 65, "Other.java", 6),
        ("cy", 65, "Meter.java", 1),
    ]:
        start(world, name, started)
        type_in(name, path, typed)
    for _ in range(2):
        collect(world.database, utc_now())
    names = ("student", "classmate", "ana", "ben", "cy")
    assert [len(submissions_of(world, each)) for each in names] == [1, 0, 1, 0, 0]
    assert "is kept, but wasn't submitted" in world.browser("ana").read(world.assignment_url)

    instructor, url = world.browser("instructor"), f"{world.assignment_url}/exam"
    assert instructor.read(url).count("Not submitted") == 2
    assert instructor.get(f"{url}/{world.users['ben'].id}/draft").data.startswith(b"PK")
    instructor.submit(f"{url}/{world.users['ana'].id}/draft")
    assert len(submissions_of(world, "ana")) == 2
    assert instructor.read(url).count("Not submitted") == 1
