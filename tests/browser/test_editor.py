"""The editor in a real browser, with real grading."""

import re
import tomllib

from playwright.sync_api import expect

from tests.browser import test_pages
from tests.browser.accessibility import barriers
from tests.browser.test_pages import sign_in
from tests.support.workers import working
from tests.web.editor_support import Editor

world = test_pages.world

DOUBLER = """public class Doubler {
public static void main(String[] arguments) {
System.out.println(2 * new java.util.Scanner(System.in).nextInt());
}
}
"""


def add_step(page, use):
    page.get_by_role("button", name="Add a step").press("Enter")
    page.keyboard.insert_text(use)
    page.get_by_role("dialog").get_by_role("button", name=use).press("Enter")
    return page.locator(".step", has=page.get_by_text(use, exact=True)).last


def add_file(page, path, text):
    page.get_by_text("New file").click()
    page.get_by_label("Name, with its folder", exact=True).fill(path)
    page.get_by_role("button", name="Create").click()
    page.get_by_label(f"Text of {path}").fill(text)


def stored(page):
    expect(page.locator("#draft-status")).to_have_text("Draft stored")


def open_draft(world, open_page, settings, path="", **options):
    editor, page = Editor(world), open_page(**options)
    editor.upload(("assignment.toml", settings.encode()))
    sign_in(page, f"{world.url}{editor.url}{path}", "instructor")
    return editor, page


def test_an_assignment_is_built_from_nothing_without_toml(world, open_page, grader):
    page = open_page()
    sign_in(page, f"{world.url}{world.course_url}/assignments/new", "instructor")
    page.get_by_role("button", name="Start from a blank assignment").click()
    page.get_by_label("Title").fill("Doubler")
    page.get_by_role("button", name="Add to Required files").click()
    page.keyboard.insert_text("Doubler.java")

    tests = add_step(page, "io.tests")
    tests.get_by_label("Points", exact=True).fill("ten")
    expect(tests.locator(".option", has_text="should be a number")).to_contain_text("Points")
    page.reload()
    expect(tests.get_by_label("Points", exact=True)).to_have_value("ten")
    tests.get_by_label("Points", exact=True).fill("10")
    expect(tests).to_contain_text("needs an earlier step")
    tests.get_by_role("button", name="Add to Cases").click()
    page.keyboard.insert_text("zero")
    tests.get_by_label("Input", exact=True).fill("0")
    tests.get_by_label("Output", exact=True).fill("0")
    build = add_step(page, "java.compile")
    build.get_by_label("Required", exact=True).check()
    build.get_by_role("button", name="Move up").press("Enter")
    expect(page.locator("#verdict")).to_have_text("10 points in all")

    page.get_by_role("link", name="Files", exact=True).click()
    add_file(page, "reference/seven.in", "7\n")
    add_file(page, "reference/seven.out", "14\n")
    add_file(page, "solution/Doubler.java", DOUBLER)
    page.get_by_role("link", name="Try", exact=True).click()
    page.get_by_role("button", name="Try on the model solution").click()
    expect(page.locator("#state")).to_contain_text("Next in the queue")
    page.evaluate("window.untouched = true")
    with working(world.database, world.app.extensions["gradeline"].settings, grader):
        expect(page.locator(".report-score")).to_contain_text("10 / 10")
        assert page.evaluate("window.untouched")
        page.get_by_role("link", name="Review and save").click()
        page.get_by_role("button", name="Publish").click()
        page.wait_for_url(re.compile(r"/assignments/\d+$"))

        student = open_page()
        sign_in(student, page.url, "student")
        broken = {"name": "Doubler.java", "mimeType": "text/plain", "buffer": b"class Doubler {"}
        student.locator("input[type=file]").set_input_files(broken)
        student.locator("form.upload button").first.click()
        expect(student.locator(".report")).to_contain_text("must pass first")
        expect(student.locator(".report-score")).to_contain_text("0 / 10")


def test_unions_lists_and_tables_are_edited_on_a_phone(world, open_page):
    settings = '# Ours\ntitle = "T"\n\n# Builds\n[[steps]]\nuse = "java.compile"\ncolour = [1]\n'
    editor, page = open_draft(world, open_page, settings, viewport={"width": 320, "height": 640})
    page.get_by_role("button", name="Remove Colour").click()
    rules = add_step(page, "java.rules")
    rules.get_by_role("button", name="Add to Forbid").click()
    rules.get_by_label("Kind of Loops").select_option("list")
    rules.get_by_role("button", name="Add to Loops").click()
    page.keyboard.type("while\nfor")
    rules.get_by_label("Helpers").uncheck()
    tests = add_step(page, "io.tests")
    tests.get_by_label("Kind of Exit status").select_option("any")
    tests.get_by_label("Compare", exact=True).select_option("tokens")
    tests.get_by_role("button", name="Remove from Checker packages").click()
    tests.get_by_role("button", name="Add to Cases").click()
    page.keyboard.insert_text("quiet")
    tests.get_by_label("Output", exact=True).focus()
    tests.get_by_role("button", name="Set to empty").click()
    page.get_by_role("button", name="Remove: ").first.click()
    page.keyboard.press("Enter")
    for doomed in ("Remove from Forbid", "Reset Forbid"):
        rules.get_by_role("button", name=doomed).click()
        rules.get_by_role("button", name="Undo in Forbid").click()
    stored(page)
    text = editor.files()["assignment.toml"].decode()
    assert text.startswith(settings.removesuffix("colour = [1]\n"))
    assert tomllib.loads(text)["steps"] == [
        {"use": "java.compile"},
        {"use": "java.rules", "forbid": [{"loops": ["while", "for"], "helpers": False}]},
        {
            "use": "io.tests",
            "compare": "tokens",
            "exit_status": "any",
            "checker_packages": [],
            "cases": {"quiet": {"output": ""}},
        },
    ]
    assert barriers(page) == []


def test_the_forms_of_all_steps_change_nothing_by_themselves(world, open_page):
    uses = [offer["use"] for offer in Editor(world).data()["offers"]]
    settings = 'title = "T"\n' + "".join(f'\n[[steps]]\nuse = "{use}"\n' for use in uses)
    editor, page = open_draft(world, open_page, settings)
    page.locator("#keys").get_by_label("Title").fill("U")
    stored(page)
    assert editor.files()["assignment.toml"].decode() == settings.replace('"T"', '"U"')


def test_code_is_indented_by_keyboard_and_a_clash_asks_first(world, open_page):
    editor, page = open_draft(world, open_page, 'title = "T"', "/files?path=statement.md")
    area = page.get_by_label("Text of statement.md")
    area.click()
    for key in ("Control+a", "a", "Enter", "Tab", "b", "Enter", "c", "Enter", "Shift+Tab", "d"):
        page.keyboard.press(key)
    stored(page)
    assert editor.files()["statement.md"] == b"a\n    b\n    c\nd"
    expect(page.locator("#gutter")).to_have_text("1 2 3 4")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(area).not_to_be_focused()

    editor.write("statement.md", "from elsewhere")
    area.fill("mine")
    expect(page.get_by_role("alert")).to_contain_text("changed in another tab")
    assert editor.files()["statement.md"] == b"from elsewhere"
    page.get_by_role("button", name="Replace theirs with mine").click()
    stored(page)
    assert editor.files()["statement.md"] == b"mine"
