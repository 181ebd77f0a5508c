"""The demo's made-up class, really graded."""

import re
from html import unescape

from gradeline_server.checks.services import CHECK
from gradeline_server.demo.pacing import Pacer, progress_of
from gradeline_server.demo.services import set_up
from gradeline_server.demo.term import Term, add_term
from gradeline_server.submissions.models import StoredResult
from sqlalchemy import select

from tests.support.workers import working
from tests.web.test_demo import enter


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
