"""Generated inputs are declared in the editor's form, in a real browser."""

import tomllib

from playwright.sync_api import expect

from tests.browser import test_pages
from tests.browser.fixtures import browser, open_page  # noqa: F401
from tests.browser.test_editor import add_step, open_draft, stored

world = test_pages.world


def test_inputs_are_declared_without_toml(world, open_page):  # noqa: F811
    settings = 'title = "T"\n\n[[steps]]\nuse = "c.compile"\n'
    editor, page = open_draft(world, open_page, settings)
    step = add_step(page, "io.performance")
    step.get_by_role("button", name="Add to Inputs").click()
    page.keyboard.insert_text("values")
    step.get_by_label("Type", exact=True).select_option("float")
    step.get_by_label("Kind of Length").select_option("text")
    step.get_by_label("Length", exact=True).fill("size")
    step.get_by_label("Min", exact=True).fill("0.5")
    step.get_by_label("Distinct", exact=True).check()
    step.get_by_label("Max", exact=True).fill("2")
    expect(step).to_contain_text("doesn't always have room for 4000 distinct values")
    step.get_by_label("Max", exact=True).fill("900")
    step.get_by_label("Format", exact=True).fill("{size}\n{values}")
    expect(step).not_to_contain_text("doesn't always have room")
    stored(page)
    values = {"name": "values", "type": "float", "min": 0.5, "max": 900, "length": "size"}
    assert tomllib.loads(editor.files()["assignment.toml"].decode())["steps"][1] == {
        "use": "io.performance",
        "inputs": [values | {"distinct": True}],
        "format": "{size}\n{values}",
    }
