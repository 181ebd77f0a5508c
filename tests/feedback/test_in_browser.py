import shutil

import pytest
from gradeline_feedback import report_for, to_page
from gradeline_sdk import Source
from playwright.sync_api import sync_playwright

from tests.feedback.support import (
    BROKEN_COMPILE,
    COVERAGE,
    OWN_TESTS,
    REFERENCE,
    SOURCES,
    STAFF,
    STYLE,
    sample,
)

WCAG_AA = 4.5
CONTRASTS = """() => {
  const luminance = colour => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map(part => part / 255)
      .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const hasText = element => [...element.childNodes].some(n => n.nodeType === 3 && n.data.trim());
  return [...document.querySelectorAll("main *")].filter(hasText).map(element => {
    const ratio = luminance(getComputedStyle(element).color) / luminance(behind(element));
    return [Math.max(ratio, 1 / ratio), element.textContent];
  });
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def test_the_page_works_alone_on_a_phone_and_by_keyboard(browser, tmp_path):
    wide = Source(path="long/" * 30 + "Wide.java", text="x" * 500)
    steps = (BROKEN_COMPILE, OWN_TESTS, COVERAGE, REFERENCE, STYLE)
    report = report_for(sample(*steps, sources=[*SOURCES, wide]), STAFF)
    file = tmp_path / "report.html"
    file.write_text(to_page(report, "upload.zip"), "utf-8")
    page = browser.new_page(viewport={"width": 320, "height": 600})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())

    assert requests == [file.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        ratio, text = min(page.evaluate(CONTRASTS))
        assert ratio >= WCAG_AA, (scheme, text)

    bars = 4
    for _ in range(bars + 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "Cents -= price" in page.locator(":target").inner_text()
    assert page.get_by_role("img", name="Not run by your tests").count() == 1

    with page.expect_download() as download:
        page.get_by_role("link", name="Download coverage.xml").click()
    assert download.value.path().read_bytes() == b"<report/>"
