"""What keeps a page from WCAG 2.2 AA, as far as axe-core and the page's width can tell."""

from functools import cache
from pathlib import Path

from gradeline_sandbox import NpmPackages

PHONE = {"width": 320, "height": 640}
WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
COLOURS = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}
"""The only rules that a change of colour scheme can break."""

VIOLATIONS = """async runOnly => {
  const options = {runOnly, resultTypes: ["violations"], selectors: false, preload: false};
  const {violations} = await axe.run(options);
  return violations.flatMap(rule => rule.nodes.map(node =>
    `${rule.id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
}"""
LAYOUT = """() => [
  document.documentElement.scrollWidth > innerWidth && "It scrolls sideways.",
  document.querySelectorAll("h1").length !== 1 && "It needs exactly one h1.",
].filter(Boolean)"""


@cache
def axe_source():
    installed = NpmPackages(Path(__file__).with_name("axe"), "axe-core").install()
    return (installed.path / "axe-core/axe.min.js").read_text()


def barriers(page):
    """Of the page as it stands, in both colour schemes. Each line names the page."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe_source())
    found = page.evaluate(LAYOUT) + page.evaluate(VIOLATIONS, WCAG)
    page.emulate_media(color_scheme="dark")
    found += [f"(dark) {each}" for each in page.evaluate(VIOLATIONS, COLOURS)]
    page.emulate_media(color_scheme="light")
    return [f"{page.url}: {each}" for each in found]
