"""A comparison on the server, from the request to the passages."""

import re
import threading
from datetime import timedelta

import pytest
from gradeline_pipeline import read_assignment
from gradeline_server.accounts.services import add_user
from gradeline_server.assignments.services import add_assignment
from gradeline_server.courses import sections
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_course, add_member
from gradeline_server.database import utc_now
from gradeline_server.jobs import leases
from gradeline_server.jobs.models import Job
from gradeline_server.marking.models import MarkingSettings
from gradeline_server.similarity.handlers import Comparing
from gradeline_server.submissions.models import TeamMember
from gradeline_server.submissions.services import submit
from playwright.sync_api import expect
from sqlalchemy import delete
from werkzeug.serving import make_server

from tests.browser.fixtures import browser, open_page  # noqa: F401
from tests.browser.test_pages import sign_in
from tests.similarity.support import java, methods, renamed
from tests.web.conftest import shared_app, world  # noqa: F401
from tests.web.support import FOLDER, on_sqlite, text_of

STARTER = methods(0, 6)


class Term:
    def __init__(self, world, course):  # noqa: F811
        self.world, self.course = world, course
        folder = read_assignment(FOLDER | {"starter/Meter.java": java(STARTER)["Meter.java"]})
        self.assignment = add_assignment(world.database, course.id, folder, actor_id=None)
        self.url = f"/assignments/{self.assignment.id}/similarity"

    def enrol(self, name):
        with self.world.database.write() as session:
            if name not in self.world.users:
                self.world.users[name] = add_user(
                    session, name.lower(), name, password_hash=None, actor_id=None
                )
            add_member(session, self.course, self.world.users[name], Role.STUDENT, actor_id=None)

    def hand_in(self, name, body, path="Meter.java"):
        files = {path: java(STARTER, body)["Meter.java"]}
        return submit(
            self.world.database,
            assignment_id=self.assignment.id,
            user_id=self.world.users[name].id,
            uploads=[*files.items()],
            files=files,
            arrived_at=utc_now(),
        )


@pytest.fixture
def term(world):  # noqa: F811
    """Three share one solution. Dara has a teammate, and Eli repeats the course."""
    with world.database.write() as session:
        course = add_course(session, "Last year", "UTC", world.users["instructor"], actor_id=None)
    now, past = Term(world, world.course), Term(world, course)
    for name in ("Anouk", "Boris", "Chidi", "Dara", "Mate", "Eli", "Idle"):
        now.enrol(name)
    for name in ("Eli", "Olga", "Oskar"):
        past.enrol(name)
    stolen = methods(1).replace("return", "/* thanks, Anouk <script> */ return")
    now.hand_in("Anouk", f"{stolen}// an early attempt\n")
    now.hand_in("Anouk", stolen, "anouk/Meter.java")
    now.hand_in("Boris", renamed(stolen))
    now.hand_in("Chidi", stolen)
    now.hand_in("instructor", stolen)
    now.hand_in("Idle", "")
    team_id = now.hand_in("Dara", methods(2)).team_id
    for each in (now, past):
        each.hand_in("Eli", methods(3))
    for name in ("Olga", "Oskar"):
        past.hand_in(name, methods(2))
    with world.database.write() as session:
        mate_id = world.users["Mate"].id
        session.add(TeamMember(assignment_id=now.assignment.id, user_id=mate_id, team_id=team_id))
        session.execute(delete(Job))
    now.earlier_id = past.assignment.id
    return now


def work(database, failure=None):
    with database.write() as session:
        job = leases.claim(session, "test", timedelta(minutes=5), Job.slow)
    handler = Comparing(database)
    save = handler.fail(job, failure) if failure else handler.run(job, threading.Event())
    with database.write() as session:
        assert leases.finish(session, job.token)
        save(session)


def listed(reader, url):
    """The address of each pair, by its names."""
    links = re.findall(
        r'href="([^"]+)"><b>\d+%</b> Passages<[^>]+> of (.*?)<', reader.get(url).text
    )
    return {names: address for address, names in links}


@on_sqlite
def test_who_sees_what(term):
    database, users, url = term.world.database, term.world.users, term.url
    instructor, ta = term.world.browser("instructor"), term.world.browser("ta")
    assert "An instructor starts it" in ta.read(url)
    for id in (term.world.assignment.id, 10**30):
        assert "that you teach" in text_of(instructor.submit(url, {"earlier": id}))
    assert "Comparing" in text_of(instructor.submit(url, {"earlier": term.earlier_id}))
    assert "already under way" in text_of(instructor.submit(url))
    work(database)

    ring = {"Anouk and Boris", "Anouk and Chidi", "Boris and Chidi"}
    pairs = listed(instructor, url)
    assert pairs.keys() == ring | {"Dara, Mate and Olga", "Dara, Mate and Oskar"}
    assert "Compared 6 submissions, and 3 from earlier terms" in instructor.read(url)
    assert listed(instructor, f"{url}?q=olg").keys() == {"Dara, Mate and Olga"}
    assert listed(instructor, f"{url}?cluster=1").keys() == ring
    assert "3 Anouk · Boris · Chidi" in instructor.read(f"{url}/clusters")
    assert "Idle It has no code but" in instructor.read(f"{url}/left-out")
    page = instructor.get(pairs["Anouk and Boris"])
    assert "my_work" in page.text
    assert "Anouk &lt;script&gt;" in page.text

    assert listed(ta, url).keys() == ring
    assert "Olga" not in ta.read(f"{url}/clusters")
    assert ta.get(pairs["Dara, Mate and Olga"]).status_code == 404
    with database.write() as session:
        lab = {users[name].id: ["Lab"] for name in ("ta", "Anouk", "Boris")}
        sections.place(session, term.course.id, lab)
    assert listed(ta, url).keys() == {"Anouk and Boris"}
    assert ta.get(pairs["Anouk and Chidi"]).status_code == 404
    assert "Next pair" not in ta.read(pairs["Anouk and Boris"])
    assert not re.search("Chidi|Idle", ta.read(f"{url}/clusters") + ta.read(f"{url}/left-out"))

    with database.write() as session:
        session.merge(MarkingSettings(assignment_id=term.assignment.id, blind=True, rubric_file={}))
        sections.place(session, term.course.id, {users["ta"].id: []})
    for address in (url, f"{url}/clusters", f"{url}/left-out", pairs["Anouk and Boris"]):
        html = ta.get(address).text
        assert "Anonymous" in html
        assert not re.search("(?i)anouk|boris|idle", html), address
    assert listed(ta, f"{url}?q=anouk") == listed(ta, url)
    assert listed(instructor, url) == pairs

    term.hand_in("Idle", methods(4))
    assert "handed in since" in instructor.read(url)
    instructor.submit(url)
    work(database, failure="Out of memory")
    assert "Out of memory" in instructor.read(url)
    assert len(listed(instructor, url)) == len(pairs)


@on_sqlite
def test_an_instructor_compares_and_reads_a_pair(term, open_page):  # noqa: F811
    server = make_server("127.0.0.1", 0, term.world.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    page = open_page()
    try:
        sign_in(page, f"http://127.0.0.1:{server.port}{term.url}", "instructor")
        page.get_by_text("Include earlier terms").click()
        page.get_by_label("Last year: Meter").check()
        page.get_by_role("button", name="Compare the submissions").click()
        expect(page.locator("#comparing")).to_be_visible()
        work(term.world.database)
        page.get_by_role("link", name="Passages of Dara, Mate and Olga").click()
        left, right = (page.locator("figure").nth(n).bounding_box() for n in (0, 1))
        assert left["y"] == right["y"]
        page.get_by_role("link", name="Next pair").click()
        expect(page.get_by_role("heading", level=2)).to_contain_text("Oskar (Last year): 100%")
    finally:
        server.shutdown()
