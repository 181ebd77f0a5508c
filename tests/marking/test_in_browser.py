"""Two of the staff at one submission, in a real browser."""

import threading

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.marking.support import (
    CODE,
    draw_next,
    finding,
    hand_in,
    pdf,
    prepare,
    total_of,
)
from tests.web.support import on_sqlite

POLL_NOW = "document.dispatchEvent(new Event('visibilitychange'))"


@pytest.fixture
def page_at(world, open_page):
    server = make_server("127.0.0.1", 0, world.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    site, pages = f"http://127.0.0.1:{server.port}", []

    def page_at(who, path, **options):
        pages.append(page := open_page(**options))
        cookie = world.browser(who).get_cookie("gradeline")
        page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site}])
        page.goto(site + path)
        return page

    yield page_at
    for page in pages:
        page.close()
    server.shutdown()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def write(page, text, key="Enter"):
    page.keyboard.insert_text(text)
    page.keyboard.press(key)


@on_sqlite
def test_a_ta_grades_by_keyboard_beside_someone_else(world, page_at):
    prepare(world)
    files = {"Meter.java": CODE, "report.pdf": pdf("Counts minutes")}
    first = hand_in(world, files=files, findings=(finding(9),))
    second = hand_in(world, "classmate")
    ta = page_at("ta", f"/submissions/{first.id}/marking")
    draw_next(world)
    expect(ta.locator(".marking-page")).to_be_visible()
    comments, score = ta.locator(".report-comment"), ta.locator("#marking-score")

    press(ta, *"]jjjjJJ1")
    expect(comments).to_contain_text(["lines 5–7"])
    expect(score).to_have_text("17 / 20")
    press(ta, *"nnw")
    expect(score).to_have_text("18 / 20")
    press(ta, "v", "ArrowDown", "Shift+ArrowRight", "d")
    write(ta, "Say the unit.")
    expect(ta.locator(".marking-pin")).to_contain_text("51% across and 15% down")
    expect(ta.locator("#files-read")).to_have_text("1 of 2 read")
    press(ta, "n", "x")
    expect(score).to_have_text("18 / 20")
    expect(ta.locator("#toast")).to_contain_text("Deleted")
    press(ta, "u")
    expect(score).to_have_text("17 / 20")

    other = page_at(
        "instructor", f"/submissions/{first.id}/marking", viewport={"width": 320, "height": 640}
    )
    expect(other.locator("#others")).to_have_text("Also here: The ta")
    assert other.evaluate("document.documentElement.scrollWidth") == 320
    press(ta, "Enter")
    ta.keyboard.insert_text(" Mine.")
    other.locator(".marking-pinned").get_by_role("button", name="Edit").click()
    write(other, " Theirs.")
    expect(other.locator(".marking-pinned .report-comment")).to_contain_text("Theirs.")
    press(ta, "Enter")
    expect(ta.locator(".marking-composer .error")).to_contain_text(
        "The instructor has just changed"
    )
    expect(comments.last).to_contain_text("Theirs.")
    assert "Mine." in ta.locator("#composer-text").input_value()
    press(ta, "Escape")
    other.locator(".line").nth(1).click()
    other.locator(".line").nth(2).click(modifiers=["Shift"])
    other.get_by_role("button", name="Comment", exact=True).click()
    write(other, "A good start.")
    expect(other.locator(".report-comment")).to_have_count(4)
    ta.evaluate(POLL_NOW)
    expect(comments.first).to_contain_text("lines 2–3")

    ta.evaluate("window.untouched = true")
    press(ta, "f")
    expect(ta.locator("h1")).to_have_text("Abe Yarrow")
    expect(ta.locator("#class-progress")).to_contain_text("1 of 2 finished")
    assert ta.evaluate("window.untouched") and ta.url.endswith(f"/{second.id}/marking")
    press(ta, "c")
    ta.keyboard.insert_text("unit")
    expect(ta.locator("[role=option]")).to_contain_text(["−1 "])
    press(ta, "ArrowDown", "Enter", "Enter", "f")
    ta.wait_for_url(f"**{world.assignment_url}/marking")
    assert [total_of(world, it).added_to(0) for it in (first, second)] == [8, 9]
