"""The demo, from its command to a report, with real grading."""

import re

import pytest
from gradeline_server.demo.examples import EXAMPLES, featured_names, read_example
from gradeline_server.web.transfers import zipped
from playwright.sync_api import expect

from tests.browser.fixtures import drop
from tests.support.server import Running, gradeline

SMALL = read_example(EXAMPLES / featured_names()[0])


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with Running(folder, "demo", "--data", folder / "data", "--port", 0, "--no-class") as running:
        running.data = folder / "data"
        yield running


def open_small_assignment(page):
    page.get_by_role("region", name="Assignments").get_by_role("link").first.click()
    page.wait_for_url(re.compile(r"/assignments/\d+$"))


def enter(page, demo, role):
    page.goto(demo.url)
    page.get_by_role("button", name=f"Enter as {role}").click()
    open_small_assignment(page)


def score_on(page):
    report = page.locator(".report").inner_text()
    assert page.locator(".report-score b").count(), report
    return float(page.locator(".report-score b").inner_text())


def test_a_student_signs_in_drops_a_zip_and_reads_the_report(demo, open_page, tmp_path):
    assert demo.url  # It has its users by the time that it has an address.
    password = gradeline("user", "password", "student", "--data", demo.data).stdout.split()[-1]
    work = tmp_path / "my work.zip"
    work.write_bytes(zipped(SMALL.samples["poorly-tested"].files))
    page = open_page()
    page.goto(demo.url)
    page.get_by_label("Username").fill("student")
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.get_by_label("Current password").fill(password)
    for label in ("New password", "New password, again"):
        page.get_by_label(label, exact=True).fill("words of my own")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Introduction to Programming").click()
    open_small_assignment(page)
    drop(page, page.locator("form.upload"), work)

    score = score_on(page)
    assert 0 < score < 60
    expect(page.locator(".report .line.uncovered code").first).to_contain_text(re.compile(r"\w"))
    page.get_by_role("link", name="Your submissions").click()
    expect(page.get_by_role("region", name="Submissions")).to_contain_text(f"{score:g} / 100")


def test_a_dropped_folder_is_graded_and_staff_see_the_score(demo, open_page, tmp_path):
    for path, content in SMALL.samples["perfect"].files.items():
        (tmp_path / "project/src" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project/src" / path).write_bytes(content)
    page = open_page()
    enter(page, demo, "student")
    drop(page, page.locator("form.upload"), tmp_path / "project")
    assert score_on(page) == 100

    page.get_by_role("button", name="TA", exact=True).click()
    page.get_by_role("link", name="Scores").first.click()
    expect(page.get_by_role("row", name="Demo Student")).to_contain_text("100 / 100")


def test_a_sample_takes_one_click(demo, open_page):
    page = open_page()
    enter(page, demo, "instructor")
    page.get_by_role("button", name="Submit the buggy sample").click()
    assert 0 < score_on(page) < 100
    expect(page.locator(".report")).to_contain_text("Failed")


def test_uploading_works_without_javascript(demo, open_page):
    page = open_page(java_script_enabled=False)
    enter(page, demo, "TA")

    def upload(name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        page.locator("#files").set_input_files(file)
        page.get_by_role("button", name="Submit", exact=True).click()

    upload("essay.txt", b"Not code")
    expect(page.get_by_role("alert")).to_contain_text("Your upload was not accepted")
    upload("work.zip", zipped(SMALL.samples["perfect"].files))
    assert score_on(page) == 100
