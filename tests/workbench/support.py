"""An exercise to work on, and a page's side of saving a draft."""

import io
import json
from itertools import count

from gradeline_pipeline import read_assignment
from gradeline_server.app import create_app
from gradeline_server.assignments.services import add_assignment
from gradeline_server.database import utc_now
from gradeline_server.exams import services as exams
from gradeline_server.settings import Settings

from tests.web.support import World

GREETER = 'name = input("Name? ")\nprint("Hello,", name)\n'
EXERCISE = {
    "assignment.toml": b"""
title = "Greeter"
points = 10
required_files = ["greet.py"]
model_runs = true

[[steps]]
use = "python.compile"

[[steps]]
use = "io.tests"
title = "Samples"
tests = "samples"
practice = true

[[steps]]
use = "io.tests"
title = "Unseen cases"
""",
    "statement.md": b"Ask for a name, and **greet** its owner.",
    "starter/greet.py": b"# Your code goes here.\n",
    "solution/greet.py": GREETER.encode(),
    "samples/short.in": b"Ann\n",
    "samples/short.out": b"Name? Hello, Ann\n",
    "reference/long.in": b"Bartholomew\n",
    "reference/long.out": b"Name? Hello, Bartholomew\n",
}

_sequence = count(1)


def new_world(folder):
    app = create_app(Settings(data_dir=folder))
    app.testing = True
    return World(app)


def publish(world, files):
    """Gives the new assignment, with its address as `url`."""
    made = add_assignment(world.database, world.course.id, read_assignment(files), actor_id=None)
    made.url = f"/assignments/{made.id}"
    return made


def sit_exam(world):
    """An exam of 30 minutes, in the editor and with no pasting, that the student has begun."""
    exam = publish(world, EXERCISE)
    terms = {"address_ranges": [], "time_limit_minutes": 30, "editor_only": True, "no_paste": True}
    with world.database.write() as session:
        exams.set_exam(session, exam, **terms, actor_id=None)
        exams.start(session, exam.id, world.users["student"].id, utc_now(), "")
    return exam


def state(browser, url):
    return browser.get(f"{url}/editor/state").json


def save(browser, url, texts, *, form=None, **fields):
    """As a page that is up to date would, unless `fields` say otherwise."""
    now = state(browser, url)
    sent = {"stored": now["stored"], "revision": now["revision"], "writer": "page"}
    sent |= {"texts": texts, "sequence": next(_sequence), **fields}
    body = {"files": (io.BytesIO(json.dumps(sent).encode()), "blob"), **(form or {})}
    return browser.post(f"{url}/editor", data={"csrf_token": now["csrf_token"], **body}).json


def send_draft(browser, url, action):
    return browser.submit(f"{url}/editor/{action}", {"revision": state(browser, url)["revision"]})
