"""An assignment from grading by hand to a regrade, with a real server, worker and mail server."""

import re
from contextlib import closing
from types import SimpleNamespace

import pytest
from gradeline_pipeline import read_assignment
from gradeline_server.accounts.services import add_user
from gradeline_server.accounts.site_address import FLAG
from gradeline_server.assignments.services import add_assignment, add_version
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_course, add_member
from gradeline_server.database import Database
from gradeline_server.mail.server import set_mail_server
from gradeline_server.operations.models import SiteFlag
from gradeline_server.settings import Settings
from playwright.sync_api import expect

from tests.marking.support import RUBRIC
from tests.people.support import PostOffice
from tests.support.server import Running
from tests.support.waiting import wait_for
from tests.web.support import PASSWORD, password_hash

PEOPLE = {"head": "instructor", "tom": "ta", "tia": "ta", "sam": "student", "sue": "student"}
FOLDER = {
    "assignment.toml": b'title = "Double"\npoints = 90\nmanual_points = 10\n'
    b'[[steps]]\nuse = "python.compile"\n[[steps]]\nuse = "io.tests"\n',
    "rubric.toml": RUBRIC,
    "reference/two.in": b"2\n",
    "reference/two.out": b"4\n",
    "reference/three.in": b"3\n",
    "reference/three.out": b"6\n",
}
WRONG_TEST = {"reference/three.out": b"7\n"}
CODE = b"number = int(input())\nprint(number * 2)\n"


@pytest.fixture
def site(tmp_path):
    data = tmp_path / "data"
    with closing(Database(Settings(data_dir=data))) as database, PostOffice() as post:
        with database.write() as session:
            account = {"password_hash": password_hash(), "actor_id": None}
            head, *others = (
                add_user(session, name, name.title(), email=f"{name}@example.edu", **account)
                for name in PEOPLE
            )
            course = add_course(session, "Programming", "UTC", head, actor_id=None)
            for user in others:
                add_member(session, course, user, Role(PEOPLE[user.username]), actor_id=None)
            set_mail_server(session, post.settings(), actor_id=None)
        folder = read_assignment(FOLDER | WRONG_TEST)
        assignment = add_assignment(database, course.id, folder, actor_id=None)
        arguments = ("serve", "--data", data, "--port", 0, "--workers", 1)
        with Running(tmp_path, *arguments) as server:
            address = server.url
            with database.write() as session:
                session.merge(SiteFlag(name=FLAG, text=address))
            url = f"{address}/assignments/{assignment.id}"
            yield SimpleNamespace(url=url, database=database, post=post, id=assignment.id)


def link_mailed(site, name, subject):
    def mails():
        own = (it for it in site.post.mails if it["To"] == f"{name}@example.edu")
        return [it for it in own if subject in it["Subject"]]

    (mail,) = wait_for(mails)
    return re.search(r"http://\S+", mail.get_content())[0]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.click()


def upload(page, code):
    file = {"name": "double.py", "mimeType": "text/plain", "buffer": code}
    page.locator("#files").set_input_files(file)


def test_two_tas_grade_a_student_asks_again_and_a_regrade_is_undone(site, open_page):
    def signed_in(name):
        page = open_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(site.url)
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(site.url)
        return page

    def sam_has(score):
        sam.goto(report)
        expect(sam.locator(".report-score b")).to_have_text(score)

    sam, head, tom, tia = map(signed_in, ("sam", "head", "tom", "tia"))
    upload(sam, CODE)
    press(sam, "Submit")
    expect(sam.locator(".report-score b")).to_have_text("45")
    report = sam.url
    follow(head, "Students", "Submit for a student")
    head.get_by_label("username").fill("sue")
    upload(head, CODE.replace(b"2)", b"2"))
    press(head, "Submit for them")
    expect(head.locator(".report-score b")).to_have_text("0")
    expect(head.locator("#state")).to_contain_text("Head submitted this")

    follow(tom, "Grading", "Sam")
    tom.locator(".line").nth(1).click()
    tom.get_by_role("button", name="A method does two jobs").click()
    expect(tom.locator("#marking-score")).to_have_text("53 / 100")
    follow(tia, "Grading", "Sue", "Mend")
    tia.get_by_label("Code of double.py").click()
    tia.keyboard.press("Control+End")
    tia.keyboard.insert_text(")")
    tia.keyboard.press("Control+Enter")
    tia.get_by_label("Deduction").fill("5")
    tia.get_by_label("What was mended").fill("A bracket was missing.")
    press(tia, "Use this copy")
    expect(tia.locator("#marking-score")).to_have_text("50 / 100")
    for ta in (tom, tia):
        press(ta, "Finish, and next")
        ta.wait_for_url(f"{site.url}/marking")
    sam_has("45")
    expect(sam.locator("main")).not_to_contain_text("two jobs")

    head.goto(f"{site.url}/regrade-requests")
    head.get_by_label("Days after").fill("7")
    press(head, "Save")
    head.get_by_role("link", name="Submissions", exact=True).click()
    press(head, "Release to the class")
    assert link_mailed(site, "sam", "has been graded") == report
    sam_has("53")
    follow(sam, "Ask about this")
    sam.get_by_label("Why should").fill("It has only one job.")
    press(sam, "Send the request")
    tom.goto(link_mailed(site, "tom", "asks for a regrade"))
    follow(tom, "Sam")
    tom.get_by_label("Your answer").fill("So it has.")
    tom.get_by_label("Take the comment off").check()
    press(tom, "Grant")
    sam.goto(link_mailed(site, "sam", "has been answered"))
    expect(sam.locator("main")).to_contain_text("So it has.")
    sam_has("55")

    add_version(site.database, site.id, read_assignment(FOLDER), actor_id=None)
    follow(head, "Results", "Regrade everyone")
    head.get_by_role("button", name="Preview a regrade").click()
    expect(head.get_by_role("row", name="Sue")).to_contain_text(re.compile("50.*95", re.DOTALL))
    sam_has("55")
    head.get_by_role("button", name="Apply").first.click()
    undo = head.get_by_role("button", name="Undo")
    expect(undo).to_be_visible()
    sam_has("100")
    undo.click()
    expect(undo).to_be_hidden()
    sam_has("55")
