"""A student's way through an exercise, in Chromium, on a whole server."""

import re

import psutil
import pytest
from gradeline_server.accounts.models import SignIn
from gradeline_server.assignments.models import Assignment
from gradeline_server.deadlines.policy import Policy
from gradeline_server.workbench.bundles import LIBRARIES
from playwright.sync_api import expect
from sqlalchemy import delete

from tests.browser.fixtures import browser, open_page  # noqa: F401
from tests.support.server import Running
from tests.support.waiting import wait_for
from tests.workbench.support import EXERCISE, GREETER, new_world, publish, save, sit_exam, state


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    LIBRARIES.install()
    folder = tmp_path_factory.mktemp("workbench")
    world = new_world(folder / "data")
    world.exercise = publish(world, EXERCISE)
    with Running(folder, "serve", "--data", folder / "data", "--port", 0, "--workers", 1) as server:
        world.url, world.server = server.url, server
        yield world
    world.database.close()


def sign_in(world, page, name):
    cookie = world.browser(name).get_cookie("gradeline")
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": world.url}])
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def write(page, text):
    page.get_by_role("textbox", name="Code of").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def saved(world, name, assignment):
    return state(world.browser(name), assignment.url)["texts"]


def test_a_student_writes_runs_practises_and_submits(world, open_page):  # noqa: F811
    page = sign_in(world, open_page(), "student")
    page.goto(world.url + world.exercise.url)
    page.get_by_role("link", name="Open the editor").click()
    code, status = page.locator(".cm-content"), page.locator(".terminal-status")
    expect(code).to_contain_text("Your code goes here")

    write(page, "name = input()\nprint('Hello' name)\n")
    page.keyboard.press("Control+Enter")
    expect(status).to_contain_text("didn't compile")
    expect(page.locator(".cm-lintRange-error")).to_have_text("print('Hello' name)")
    button(page, "greet.py, line 2").click()
    expect(code).to_be_focused()
    for key in ("End", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(code).not_to_be_focused()
    wait_for(lambda: saved(world, "student", world.exercise)["greet.py"].endswith(")    \n"))

    button(page, "New file").click()
    for name in ("GREET.py", "words.py"):
        page.get_by_label("Name, with its ending").fill(name)
        page.keyboard.press("Enter")
    expect(page.locator("#files [aria-current=true]")).to_have_text("words.py")
    write(page, "HELLO = 'Hello,'\n")
    button(page, "Rename").click()
    page.get_by_label("Name, with its ending").fill("phrases.py")
    page.keyboard.press("Enter")
    page.locator("#files").get_by_role("button", name="greet.py").click()
    write(page, "from phrases import HELLO\n" + GREETER.replace('"Hello,"', "HELLO"))
    button(page, "Run").click()
    screen = page.locator(".xterm-rows")
    expect(screen).to_contain_text("Name?")
    expect(page.locator("#problems")).to_be_hidden()
    page.keyboard.type("Zoe\n")
    expect(screen).to_contain_text("Hello, Zoe")
    expect(status).to_have_text("The program finished.")
    page.keyboard.press("Tab")
    expect(page.locator(".xterm-helper-textarea")).not_to_be_focused()

    button(page, "Practice run").click()
    expect(page.locator(".report")).to_contain_text("Samples")
    expect(page.locator(".report")).not_to_contain_text("Unseen cases")
    page.get_by_role("link", name="Go to the editor").click()
    expect(code).to_contain_text("from phrases")
    button(page, "Submit").click()
    expect(page.locator(".report-score")).to_contain_text("10 / 10")
    expect(page.get_by_role("link", name="Back to the editor")).to_be_visible()

    sign_in(world, page, "ta").reload()
    page.get_by_role("link", name="Run", exact=True).click()
    expect(screen).to_contain_text("Name?")
    cores = len(psutil.Process().cpu_affinity())
    terminals = psutil.Process(world.server.child_pid("terminals"))
    assert len(terminals.cpu_affinity()) == max(1, cores // 2)
    page.keyboard.press("Control+c")
    expect(status).to_have_text("You stopped the program.")


def test_typing_outlives_an_outage_a_closed_tab_and_a_sign_out(world, browser):  # noqa: F811
    """On a phone, and without the libraries. Chromium logs each failed request as an error."""
    context = browser.new_context(viewport={"width": 320, "height": 640})
    context.route(re.compile("/static/libraries/"), lambda route: route.abort())
    page, url = sign_in(world, context.new_page(), "classmate"), world.exercise.url
    page.goto(f"{world.url}{url}/editor")
    expect(page.locator("#code > textarea")).to_have_value(re.compile("Your code goes here"))
    context.set_offline(True)
    write(page, GREETER)
    page.keyboard.press("Control+s")
    expect(page.locator("#save-trouble")).to_contain_text("kept in this browser")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(f"{world.url}{url}/editor")
    area = page.locator("#code > textarea")
    expect(area).to_have_value(GREETER)
    assert page.evaluate("localStorage.length") == 0

    button(page, "Run").click()
    page.get_by_label("Type to the program").fill("Åsa")
    page.keyboard.press("Enter")
    expect(page.get_by_role("log")).to_contain_text("Hello, Åsa")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    with world.database.write() as session:
        session.execute(delete(SignIn))
    write(page, "# signed out")
    page.keyboard.press("Control+s")
    expect(page.get_by_role("link", name="Sign in again")).to_be_visible()
    sign_in(world, page, "student").keyboard.press("Control+s")
    expect(page.locator("#save-trouble")).to_contain_text("Someone else")
    save(world.browser("classmate"), url, {"greet.py": "# elsewhere"})
    sign_in(world, page, "classmate").keyboard.press("Control+s")
    expect(page.locator("#notice")).to_contain_text("also changed in another tab")
    assert saved(world, "classmate", world.exercise) == {"greet.py": "# signed out"}

    page.locator("#notice").get_by_role("link").click()
    page.get_by_role("button", name="Open Typed in another tab").click()
    expect(area).to_have_value("# elsewhere")
    save(world.browser("classmate"), url, {"greet.py": "# newer"})
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(area).to_have_value("# newer")
    context.close()


def test_an_exam_refuses_pasting_and_keeps_the_last_typing(world, open_page):  # noqa: F811
    exam = sit_exam(world)
    with world.database.write() as session:
        session.get(Assignment, exam.id).policy_json = Policy(attempts=2).model_dump_json()
    page = sign_in(world, open_page(permissions=["clipboard-write"]), "student")
    page.goto(f"{world.url}{exam.url}/editor")
    write(page, "own = 1")
    button(page, "Submit").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 of your 2 attempts")
    button(page, "Not yet").click()
    page.locator(".cm-content").focus()
    page.evaluate("navigator.clipboard.writeText('borrowed')")
    page.keyboard.press("Control+v")
    expect(page.locator("#notice")).to_contain_text("Pasting from elsewhere is turned off")
    for key in ("Control+a", "Control+x", "Control+v", "Control+v", "2"):
        page.keyboard.press(key)
    page.evaluate("document.dispatchEvent(new Event('exam-time-up'))")
    page.keyboard.type("3")
    expect(button(page, "Submit")).to_be_disabled()
    expect(page.locator("#save-status")).to_have_text("Draft saved")
    assert saved(world, "student", exam) == {"greet.py": "own = 1own = 12"}
