"""A whole term on a new `gradeline serve`: each role does its part in the browser, by keyboard."""

import csv
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from gradeline_server.web.transfers import zipped
from playwright.sync_api import expect

from tests.browser.accessibility import PHONE, barriers
from tests.support.server import gradeline
from tests.web.support import PASSWORD

ZONE = "Asia/Kolkata"
ROSTER = """Student,SIS User ID,SIS Login ID,Section
"Quill, Ana",001,ana,Lab 1
"Voss, Ben",002,ben,Lab 2
"Tate, Theo",,theo,
"""
SETTINGS = """title = "{title}"
points = 90
manual_points = {manual_points}
required_files = ["double.py"]

[[steps]]
use = "python.compile"

[[steps]]
use = "io.tests"
cases.zero = {{ input = "0", output = "0" }}
cases.seven = {{ input = "7", output = "14" }}
"""
RIGHT, HALF_RIGHT = "print(2 * int(input()))", "print(0)"


def in_hours(hours):
    return f"{datetime.now(ZoneInfo(ZONE)) + timedelta(hours=hours):%Y-%m-%dT%H:%M}"


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name).first.press("Enter")


def fill(page, values):
    for label, value in values.items():
        page.get_by_label(re.compile(f"^{label}")).first.fill(value)


def choose_file(field, name, content):
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def choose_password(page):
    fill(page, {"New password": PASSWORD, "New password, again": PASSWORD})
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your courses")).to_be_visible()


def says(page, text):
    expect(page.locator("main")).to_contain_text(text)


def upload(page, code):
    choose_file(page.locator("#files"), "double.py", code.encode())
    page.locator("form.upload").get_by_role("button", name="Submit").press("Enter")


def type_and_submit(page, code):
    follow(page, "Open the editor")
    page.locator("#code").get_by_role("textbox").focus()
    page.keyboard.insert_text(code)
    assert barriers(page) == []
    page.locator("#submit").press("Enter")


class Term:
    def __init__(self, url, open_page):
        self.url, self.open_page = url, open_page

    def visitor(self, url, **options):
        page = self.open_page(**options)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        return page

    def publish(self, title, manual_points, times):
        page = self.instructor
        page.goto(self.course_url)
        follow(page, "Add an assignment")
        settings = SETTINGS.format(title=title, manual_points=manual_points)
        folder = {"assignment.toml": settings.encode(), "statement.md": b"Print $2n$."}
        choose_file(page.get_by_label("zip, or its files"), "folder.zip", zipped(folder))
        fill(page, times)
        page.get_by_role("button", name="Publish", exact=True).press("Enter")
        says(page, "The assignment is published")
        return page.url

    def set_up(self, first_password):
        admin = self.visitor(self.url)
        fill(admin, {"Username": "ada", "Password": first_password})
        press(admin, "Sign in")
        fill(admin, {"Current password": first_password})
        choose_password(admin)
        follow(admin, "Administration", "Users", "Add a user")
        fill(admin, {"Username": "ines", "Full name": "Ines Ortega"})
        admin.get_by_label("May create courses").press("Space")
        press(admin, "Add and invite")

        page = self.instructor = self.visitor(admin.locator(".secret").inner_text())
        choose_password(page)
        follow(page, "Add a course")
        fill(page, {"Title": "Programming"})
        page.get_by_label("Time zone").select_option(ZONE)
        press(page, "Add course")
        says(page, "There are no assignments yet")
        self.course_url = page.url
        follow(page, "Accommodations")
        fill(page, {"Late days for each": "1"})
        press(page, "Save")

    def enrol(self):
        page = self.instructor
        follow(page, "Members", "Import a roster")
        fill(page, {"Or pasted text": ROSTER})
        press(page, "Preview")
        page.get_by_role("button", name="Import").press("Enter")
        with page.expect_download() as download:
            press(page, "Download links for all")
        rows = download.value.path().read_text("utf-8-sig").splitlines()
        links = {row["Username"]: row["Link"] for row in csv.DictReader(rows)}
        self.ana = self.visitor(links["ana"], viewport=PHONE)
        self.ben, self.ta = self.visitor(links["ben"]), self.visitor(links["theo"])
        for each in (self.ana, self.ben, self.ta):
            choose_password(each)
        follow(page, "Members")
        page.get_by_label("Role of Theo").select_option("ta")
        press(page, "Change the role of Theo")
        follow(page, "Edit Theo")
        page.get_by_label("Lab 1").press("Space")
        press(page, "Save")

    def submit_early_and_late(self):
        page, ana, ben = self.instructor, self.ana, self.ben
        url = self.homework = self.publish("Homework", 0, {"Deadline": in_hours(50)})
        page.goto(f"{url}/settings")
        fill(page, {"Closes": in_hours(100)})
        page.get_by_role("group", name="Early bonus").get_by_label("Amount").fill("1")
        page.get_by_role("group", name="Late penalty").get_by_label("Amount").fill("10")
        press(page, "Save")
        says(page, "saved")

        ana.reload()
        assert barriers(ana) == []
        follow(ana, "Homework")
        type_and_submit(ana, HALF_RIGHT)
        says(ana, "Counts for your grade: 47 / 90")
        assert barriers(ana) == []

        page.goto(f"{url}/settings")
        fill(page, {"Deadline": in_hours(-30)})
        press(page, "Save")
        says(page, "saved")
        ben.goto(url)
        expect(ben.locator("#cost")).to_contain_text(re.compile("1 late day.*10"))
        upload(ben, RIGHT)
        says(ben, "Counts for your grade: 80 / 90")
        follow(ben, "Gradeline")
        says(ben, "0 of 1 late day left")

    def extend(self):
        page = self.instructor
        page.goto(f"{self.homework}/extensions")
        fill(page, {"Name or username": "ben"})
        page.keyboard.press("Enter")
        follow(page, "Extend for Ben Voss")
        fill(page, {"Deadline": in_hours(2)})
        press(page, "Save")
        says(page, "The extension for Ben Voss is saved")
        self.ben.reload()
        says(self.ben, "90 / 90")
        says(self.ben, "1 of 1 late day left")

    def work_in_a_team(self):
        page, ana, ben, ta = self.instructor, self.ana, self.ben, self.ta
        url = self.publish("Project", 10, {"Deadline": in_hours(50)})
        page.goto(f"{url}/teams")
        page.get_by_label("Teams", exact=True).select_option("students")
        press(page, "Save")
        says(page, "saved")
        ben.goto(url)
        follow(ben, "Form a team")
        ben.locator("main").get_by_role("textbox").fill("ana")
        press(ben, "Invite")
        says(ben, "Ana Quill is invited")
        ana.goto(url)
        assert barriers(ana) == []
        follow(ana, "Accept or decline")
        press(ana, "Accept")
        says(ana, "You have joined the team")
        ben.goto(url)
        upload(ben, RIGHT)
        says(ben, "Provisional")

        ta.goto(url)
        follow(ta, "Grading", "Grade the next")
        assert barriers(ta) == []
        press(ta, "Finish, and next")
        says(ta, "1 of 1")
        ta.goto(f"{self.homework}/scores")
        says(ta, "Ana Quill")
        expect(ta.locator("main")).not_to_contain_text("Ben Voss")
        follow(page, "Grading")
        press(page, "Release to the class")
        says(page, "released to 2 of 2")
        follow(ana, "Gradeline")
        expect(ana.get_by_role("row", name="Project")).to_contain_text("100 / 100")

    def sit_an_exam(self):
        page, ana = self.instructor, self.ana
        url = self.publish("Final", 0, {"Deadline": in_hours(5)})
        page.goto(f"{url}/exam")
        fill(page, {"Time limit": "60"})
        page.get_by_label("only from the editor").press("Space")
        press(page, "Save")
        says(page, "saved")
        page.goto(f"{url}/settings")
        page.get_by_label("Withhold scores").press("Space")
        press(page, "Save")
        says(page, "saved")

        ana.goto(url)
        assert barriers(ana) == []
        press(ana, "Start the exam")
        type_and_submit(ana, RIGHT)
        expect(ana.locator(".report")).to_be_visible()
        expect(ana.locator("main")).not_to_contain_text("90 / 90")
        press(page, "Release now")
        says(page, re.compile("released", re.IGNORECASE))
        ana.reload()
        says(ana, "Counts for your grade: 90 / 90")

    def end(self):
        page = self.instructor
        page.goto(self.course_url)
        follow(page, "Gradebook")
        # Ana's homework became late when the deadline moved: a late day, and 10 points.
        for name, scores in [("Ana Quill", ["35", "100", "90"]), ("Ben Voss", ["90", "100"])]:
            cells = page.get_by_role("row", name=name).inner_text().split()
            assert sorted(each for each in cells if each in scores) == sorted(scores), cells
        follow(page, "Settings")
        press(page, "Archive the course")
        says(page, "Take it out of the archive")
        follow(self.ben, "Gradeline", "Past courses", "Programming", "Your grades")
        says(self.ben, "100 / 100")


@pytest.fixture
def term(server, open_page):
    return Term(server.url, open_page)


def test_each_role_goes_through_a_term(term, tmp_path):
    added = gradeline("user", "add", "ada", "--admin", "--data", tmp_path / "data")
    term.set_up(added.stdout.split()[-1])
    term.enrol()
    term.submit_early_and_late()
    term.extend()
    term.work_in_a_team()
    term.sit_an_exam()
    term.end()
