"""A plugin's way from a zip to a finding, on a running server."""

from contextlib import closing

from gradeline_server.app import create_app
from gradeline_server.settings import Settings
from playwright.sync_api import expect

from tests.browser.test_pages import sign_in
from tests.web.plugin_support import TIDY, plugin_zip
from tests.web.support import World


def choose(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def test_an_uploaded_plugin_is_chained_and_marks_its_line(server, open_page, tmp_path):
    world = World(create_app(Settings(data_dir=tmp_path / "data")))
    with closing(world.database):
        course_url = server.url + world.course_url
    page = open_page()
    sign_in(page, course_url, "instructor")
    page.get_by_role("link", name="Plugins").click()
    choose(page, *plugin_zip(TIDY))
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#state")).to_contain_text("tidy 1.0 is ready", timeout=300_000)
    expect(page.get_by_role("region", name="Options of tidy.width")).to_contain_text("columns")

    page.goto(course_url)
    page.get_by_role("link", name="Add an assignment").click()
    page.get_by_role("button", name="Start from a blank assignment").click()
    page.get_by_role("textbox", name="Title").first.fill("Essay")
    page.get_by_role("button", name="Add a step").click()
    page.get_by_role("button", name="tidy.width").click()
    step = page.get_by_role("group", name="Step 1: Line length")
    step.get_by_role("textbox", name="Points").fill("10")
    step.get_by_role("textbox", name="Columns").fill("20")
    page.get_by_role("link", name="Review and save").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Essay")

    student = open_page()
    sign_in(student, page.url, "student")
    choose(student, "essay.txt", b"short\nlonger than twenty columns\nshort\n")
    student.get_by_role("button", name="Submit").click()
    expect(student.locator(".report-score")).to_contain_text("9 / 10")
    long_line = student.locator(".report-lines .line", has_text="longer than twenty columns")
    expect(long_line.locator("xpath=following-sibling::*[1]")).to_contain_text("line is too long")
