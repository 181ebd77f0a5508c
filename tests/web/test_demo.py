import io
import re
import zipfile
from contextlib import closing
from html import unescape

import pytest
from gradeline_server import blobs
from gradeline_server.assignments.models import Assignment, AssignmentVersion
from gradeline_server.checks.services import CHECK
from gradeline_server.database import Database
from gradeline_server.demo.examples import example_names
from gradeline_server.demo.pacing import Pacer, progress_of
from gradeline_server.demo.services import add_examples_with_plugins, set_up, wait_until_warm
from gradeline_server.demo.term import Term, add_term
from gradeline_server.errors import SetupError
from gradeline_server.jobs.grading import versions_to_prepare
from gradeline_server.operations.flags import is_demo
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import StoredResult
from sqlalchemy import func, select

from tests.support.workers import working
from tests.web.support import Browser, World, text_of


def enter(app, role, **options):
    browser = Browser(app, app.response_class)
    return browser, browser.submit("/demo/enter", {"role": role}, **options)


def test_the_demo_has_every_example_and_starts_again_on_its_data(make_app, grader):
    app = make_app(demo=True)
    database = app.extensions["gradeline"].database
    featured = set_up(database)
    assert set_up(database) == featured
    with working(database, app.extensions["gradeline"].settings, grader):
        add_examples_with_plugins(database)
        add_examples_with_plugins(database)
    with database.read() as session:
        assert session.scalar(select(func.count(AssignmentVersion.id))) == len(example_names())
        assert [each.assignment_id for each in versions_to_prepare(session)] == featured
        digest = session.get(Assignment, featured[0]).current_version.files_digest
        assert not any(path.startswith("samples/") for path in blobs.get_files(session, digest))

    for role in ("instructor", "ta", "student"):
        browser, reply = enter(app, role)
        assert "Introduction to Programming" in text_of(reply)
    sample = browser.get(f"/assignments/{featured[0]}/samples/buggy")
    assert "sample.toml" not in zipfile.ZipFile(io.BytesIO(sample.data)).namelist()
    assert enter(app, "admin")[1].status_code == 404


def test_the_demo_learns_what_could_not_be_prepared(make_app):
    site = make_app(demo=True).extensions["gradeline"]
    ahead = set_up(site.database)
    with site.database.read() as session:
        failed, *others = versions_to_prepare(session)
    with working(site.database, site.settings, None) as worker:
        worker.pulse.report_prepared({failed.id: "no network"} | {each.id: None for each in others})
        assert wait_until_warm(site.database, ahead, 1) == {failed.title: "no network"}


def test_the_demo_answers_to_no_other_name(make_app):
    client = make_app(demo=True).test_client()
    for host, status in [("rebound.test:8000", 400), ("localhost:8000", 200), ("127.0.0.1", 200)]:
        assert client.get("/sign-in", headers={"Host": host}).status_code == status


def test_real_data_never_gets_one_click_sign_in(make_app):
    app = make_app(demo=True)
    world = World(app)
    with pytest.raises(SetupError, match="real installation"):
        set_up(world.database)
    with world.database.read() as session:
        assert not is_demo(session)
    assert enter(app, "student")[1].status_code == 404


def test_a_real_server_never_offers_it_even_on_a_demos_data(make_app, tmp_path):
    with closing(Database(Settings(data_dir=tmp_path))) as database:
        set_up(database)
    app = make_app()
    browser, reply = enter(app, "student")
    assert reply.status_code == 404
    assert "Enter as" not in browser.read("/sign-in")


def test_every_stop_of_the_tour_has_something_to_show(make_app, grader):
    app = make_app(demo=True)
    site = app.extensions["gradeline"]
    set_up(site.database)
    for step in Term(site.database, Pacer(site.database, 0)).steps()[:3]:
        step()  # As in a demo that was stopped early.
    with working(site.database, site.settings, grader, without=[CHECK]):
        add_term(site.database, quiet_seconds=0)
    with site.database.read() as session:
        assert progress_of(session).is_finished
        assert set(session.scalars(select(StoredResult.status))) == {"graded"}

    seen = {}
    for role in ("student", "ta", "instructor"):
        browser, home = enter(app, role)
        tour = browser.get(f"{home.request.path}/tour").text.partition("<main")[2]
        for url, label in re.findall(r'<li><a href="(.*?)">(.*?)<', tour):
            seen[unescape(label)] = browser.read(url)
    for label, words in {
        "Your lab": "Submission 2",
        "Your team": "Ada Okafor",
        "Grade the team project": "In progress",
        "The released lab": "Released",
        "Regrade requests": "Farid Haddad",
        "The lab's dashboard": "Chloé Marchand",
        "The lab's check": "Checking version 1",
        "The class audits the lab": "catches 1 submission Failed by Dev Raman",
        "Replay a result": "Download replay-",
        "Similarity": "Hana Sato",
        "A regrade's preview": "Dev Raman",
        "The gradebook": "Excused",
    }.items():
        assert words in seen[label], label
