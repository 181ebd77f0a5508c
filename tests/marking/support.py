"""An assignment with 10 points for style and 10 by hand, and staff who mark it."""

import json
import re
from datetime import timedelta
from html import unescape
from threading import Event

from gradeline_pipeline import read_assignment
from gradeline_sdk import Finding, Result, Source, StepResult, share_left
from gradeline_server.accounts.models import User
from gradeline_server.accounts.site_address import FLAG
from gradeline_server.assignments.services import add_version
from gradeline_server.checks.services import CHECK
from gradeline_server.database import utc_now
from gradeline_server.jobs import leases
from gradeline_server.jobs.models import Job
from gradeline_server.mail.models import Mail
from gradeline_server.mail.server import MailServer, set_mail_server
from gradeline_server.marking.handlers import Drawing
from gradeline_server.marking.rubrics import rubric_of
from gradeline_server.marking.totals import totals_of
from gradeline_server.operations.models import SiteFlag
from gradeline_server.submissions.services import submit
from sqlalchemy import select

RUBRIC = b"""
[[categories]]
title = "Design"
cap = 3
items = [
  {title = "A method does two jobs", points = -2, description = "Split it."},
  {title = "Magic number", points = -0.5},
]
"""
FOLDER = {"assignment.toml": b'title = "Meter"\nmanual_points = 10\n', "rubric.toml": RUBRIC}
CODE = """// Author: Zoë Quill (zquill7, 90210443)
public class Meter {
    private int minutes;

    public void pay(int cents) {
        minutes += cents / 5;
    }

    public int left() {
        return minutes;
    }
}
"""


def finding(line, rule="Javadoc", **more):
    facts = {"file": "Meter.java", "message": f"{rule} is missing.", "deduction": 0.1, "cap": 0.2}
    return Finding(line=line, rule=rule, **facts | more)


def styled(files, findings=()):
    step = StepResult(
        use="java.style", title="Style", points=10, fraction=share_left(findings), findings=findings
    )
    texts = {path: text for path, text in files.items() if isinstance(text, str)}
    return Result(
        status="graded",
        title="Meter",
        score=round(10 * step.fraction, 2),
        max_score=20,
        provisional=True,
        steps=(step,),
        sources=tuple(Source(path=path, text=text) for path, text in texts.items()),
        other_files=tuple(sorted(files.keys() - texts.keys())),
    )


def publish(world, files=FOLDER):
    add_version(world.database, world.assignment.id, read_assignment(files), actor_id=None)


def prepare(world, files=FOLDER):
    publish(world, files)
    with world.database.write() as session:
        session.add(SiteFlag(name=FLAG, text="https://grades.example.edu"))
        server = MailServer(host="localhost", sender="grader@example.edu")
        set_mail_server(session, server, actor_id=None)
        for who, name in [("student", "Zoë Quill"), ("classmate", "Abe Yarrow")]:
            user = session.get_one(User, world.users[who].id)
            user.name, user.email = name, f"{name.split()[1].lower()}@example.edu"


def hand_in(world, who="student", files=None, findings=(), result=None):
    files = files or {"Meter.java": CODE}
    raw = {path: it.encode() if isinstance(it, str) else it for path, it in files.items()}
    submission = submit(
        world.database,
        assignment_id=world.assignment.id,
        user_id=world.users[who].id,
        uploads=list(raw.items()),
        files=raw,
        arrived_at=utc_now(),
    )
    world.grade_next(result or styled(files, findings))
    return submission


def draw_next(world):
    """Does a worker's part for the first job in the queue, which draws documents."""
    with world.database.write() as session:
        job = leases.claim(session, "test", timedelta(minutes=1), Job.kind != CHECK)
    save = Drawing(world.database).run(job, Event())
    with world.database.write() as session:
        assert leases.finish(session, job.token)
        save(session)


def pdf(*lines):
    text = " ".join(f"({line}) Tj 0 -24 Td" for line in lines)
    stream = f"BT /F1 16 Tf 30 160 Td {text} ET"
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Resources{font}"
        "/Contents 4 0 R>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>"
    ).encode()


def total_of(world, submission):
    with world.database.read() as session:
        return totals_of(session, [submission.id])[submission.id]


def items_of(world, assignment_id=None):
    with world.database.read() as session:
        groups = rubric_of(session, assignment_id or world.assignment.id)
        return {item.title: item for group in groups for item in group.items}


def mails(world):
    with world.database.read() as session:
        return session.execute(select(Mail.recipient, Mail.body).order_by(Mail.id)).all()


class Marker:
    """One of the staff with a submission open, who sends what the page's script sends."""

    def __init__(self, world, submission, who="ta"):
        self.browser = world.browser(who)
        self.url = f"/submissions/{submission.id}/marking"
        self.open()

    def open(self):
        response = self.browser.get(self.url)
        assert response.status_code == 200
        self.html = response.text

    def fact(self, name):
        return re.search(f'data-{name}="(.*?)"', self.html)[1]

    def marks(self, aside=False):
        """What the page's script knows of each comment, or of those that are set aside."""
        html = (
            self.html.partition("marking-aside")[2].partition("</section>")[0]
            if aside
            else self.html
        )
        return [json.loads(unescape(it)) for it in re.findall('data-mark="(.*?)"', html)]

    def attempt(self, action, **fields):
        form = {"csrf_token": self.fact("token"), "action": action, **fields}
        reply = self.browser.post(self.url, data=form).json
        self.html = reply["html"]
        return reply

    def do(self, action, **fields):
        reply = self.attempt(action, **fields)
        assert "refusal" not in reply, reply["refusal"]
        return reply["mark"]

    def add(self, kind, text="", lines=None, file="Meter.java", **fields):
        if lines:
            fields |= {"file": file, "first_line": lines[0], "last_line": lines[-1]}
        return self.do("add", kind=kind, text=text, **fields)

    def waive(self, index):
        return self.do("waive", finding=f"0:{index}", result=self.fact("result"))

    def finish(self):
        self.do("finish", revision=self.fact("revision"))
