"""Pages in a real browser, against a server whose queue the test itself moves."""

import threading

import pytest
from gradeline_server.app import create_app
from gradeline_server.settings import Settings
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.browser.accessibility import PHONE, axe_source, barriers
from tests.web.support import GRADER_ERROR, PASSWORD, World, result
from tests.web.test_access import requests_of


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


def test_every_page_is_accessible_on_a_phone(world, open_page):
    world.hand_in("student", GRADER_ERROR)
    page, admin, found = open_page(viewport=PHONE), world.browser("admin"), []
    sign_in(page, f"{world.url}/", "admin")
    page.add_init_script(axe_source())  # It is then sent and compiled only once.
    for _, method, url, by_token in list(requests_of(world)):
        if method == "GET" and not by_token and admin.get(url).data.startswith(b"<!doctype"):
            page.goto(world.url + url)
            found += barriers(page)
    assert not found, "\n".join(found)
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


def test_a_barrier_in_either_colour_scheme_is_found(open_page):
    page = open_page(viewport=PHONE)
    dark = "@media (prefers-color-scheme: dark) { h1 { color: #eee } }"
    page.set_content(
        f"<html lang=en><title>T</title><style>{dark}</style><h1>Hi</h1><input size=99>"
    )
    found = " ".join(barriers(page))
    assert all(each in found for each in ("sideways", "label:", "(dark) color-contrast")), found
