import re
from html import unescape

import pytest
from gradeline_pipeline import read_assignment
from gradeline_server.assignments.services import add_version

from tests.web.support import FOLDER


def shown(world, statement, files):
    """The student's browser, and the addresses of the page's images."""
    folder = read_assignment(FOLDER | files | {"statement.md": statement.encode()})
    add_version(world.database, world.assignment.id, folder, actor_id=None)
    browser = world.browser("student")
    found = re.findall(r'<img src="(.*?)"', browser.get(world.assignment_url).text)
    return browser, list(map(unescape, found))


def test_an_image_loads_however_its_path_is_written(world):
    written = ["<img/é 1.png>", "./img/%C3%A9%201.png?raw=1", "<IMG\\é 1.PNG>", "</img/é 1.png>"]
    statement = "\n\n".join(f"![plan]({path})" for path in written) + "\n\n| a |\n|-|\n| ![b][r] |"
    browser, urls = shown(world, f"{statement}\n\n[r]: <img/é 1.png>", {"img/é 1.png": b"pixels"})
    replies = [browser.get(url) for url in urls]
    assert [(each.data, each.content_type) for each in replies] == [(b"pixels", "image/png")] * 5


@pytest.mark.parametrize(
    "path", ["reference/answer.png", "reference/MeterTest.java", "x/../reference/answer.png"]
)
def test_nothing_but_the_statements_images_is_served(world, path):
    statement = (
        "![a](reference/MeterTest.java) [b](reference/answer.png) `![c](reference/answer.png)`"
    )
    browser, _ = shown(world, statement, {"reference/answer.png": b"secret"})
    assert browser.get(f"{world.assignment_url}/images/{path}").status_code == 404


def test_an_svg_is_never_a_page(world):
    browser, (url,) = shown(world, "![a](a.svg)", {"a.svg": b"<svg><script/></svg>"})
    headers = browser.get(url).headers
    assert headers["Content-Disposition"].startswith("attachment")
    assert "sandbox" in headers["Content-Security-Policy"]
