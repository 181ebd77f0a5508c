"""An instructor enrols a class."""

from playwright.sync_api import expect

from tests.browser.test_pages import sign_in, world  # noqa: F401


def test_a_roster_is_previewed_imported_and_invited(world, open_page):  # noqa: F811
    page = open_page()
    sign_in(page, f"{world.url}{world.course_url}/members", "instructor")
    page.get_by_role("link", name="Import a roster").click()
    roster = 'Student,SIS User ID,SIS Login ID,Section\n"Doe, <b>Jane",007,jdoe,Lab 1\n'
    chosen = {"name": "roster.csv", "mimeType": "text/csv", "buffer": roster.encode()}
    page.get_by_label("A file").set_input_files(chosen)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("region", name="To add")).to_contain_text("<b>Jane Doe")
    page.get_by_label("Drop the 2").check()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("Added 1, changed 0 and dropped 2")
    page.get_by_role("button", name="New link").click()
    invited = open_page()
    invited.goto(page.locator(".secret").inner_text())
    expect(invited.locator("main")).to_contain_text("jdoe")
