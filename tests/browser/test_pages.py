"""Pages in a real browser, against a server whose queue the test itself moves."""

import threading

import pytest
from gradeline_server.app import create_app
from gradeline_server.settings import Settings
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.web.support import GRADER_ERROR, PASSWORD, World, result
from tests.web.test_access import requests_of

UNNAMED_CONTROLS = """() => [...document.querySelectorAll("input, select, textarea, button, a")]
  .filter(each => each.checkVisibility())
  .filter(each => !(each.labels?.length || each.ariaLabel || each.textContent.trim()))
  .map(each => each.outerHTML)"""


@pytest.fixture
def world(tmp_path):
    world = World(create_app(Settings(data_dir=tmp_path)))
    server = make_server("127.0.0.1", 0, world.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    world.url = f"http://127.0.0.1:{server.port}"
    yield world
    server.shutdown()
    world.database.close()


def sign_in(page, url, username):
    """By keyboard alone."""
    page.goto(url)
    while page.evaluate("document.activeElement.name") != "username":
        page.keyboard.press("Tab")
    for text, key in [(username, "Tab"), (PASSWORD, "Enter")]:
        page.keyboard.insert_text(text)
        page.keyboard.press(key)
    page.wait_for_url(url)


def test_the_status_turns_into_the_report_without_a_reload(world, open_page):
    world.hand_in("classmate")
    submission = world.hand_in("student")
    page = open_page()
    sign_in(page, f"{world.url}/submissions/{submission.id}", "student")
    page.evaluate("window.untouched = true")
    expect(page.locator("#state")).to_contain_text("Number 2 in the queue")
    world.grade_next(result())
    expect(page.locator("#state")).to_contain_text("Next in the queue")
    world.grade_next(result(64))
    expect(page.locator(".report-score")).to_contain_text("64 / 100")
    expect(page.locator("#announcement")).to_have_text("The report is ready.")
    assert page.evaluate("window.untouched")


def test_every_page_fits_a_phone_and_names_its_controls(world, open_page):
    world.hand_in("student", GRADER_ERROR)
    page = open_page(viewport={"width": 320, "height": 640})
    sign_in(page, f"{world.url}/", "admin")
    for _, method, url, by_token in list(requests_of(world)):
        is_page = not by_token and world.browser("admin").get(url).data.startswith(b"<!doctype")
        if method == "GET" and is_page:
            page.goto(world.url + url)
            assert page.evaluate("document.documentElement.scrollWidth") == 320, url
            assert page.evaluate(UNNAMED_CONTROLS) == [], url
            assert page.locator("h1").count() == 1, url
    assert len(page.visited) > 20


def test_a_dismissed_question_changes_nothing(world, open_page):
    page = open_page()
    sign_in(page, f"{world.url}{world.course_url}/members", "instructor")
    remove = page.get_by_role("button", name="Remove The classmate")
    page.once("dialog", lambda dialog: dialog.dismiss())
    remove.click()
    page.reload()
    page.once("dialog", lambda dialog: dialog.accept())
    remove.click()
    expect(page.get_by_role("status")).to_contain_text("The classmate is removed")
