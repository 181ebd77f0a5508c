"""The manual's links lead somewhere, and the README leads to every page."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "docs").rglob("*.md"))


def links(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    for target in re.findall(r"\]\(([^):]+)\)", prose):
        path, _, heading = target.partition("#")
        yield (page.parent / path).resolve() if path else page, heading


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def test_no_link_is_broken():
    broken = [
        (page.name, target.name, heading)
        for page in [ROOT / "README.md", *PAGES]
        for target, heading in links(page)
        if not target.exists() or (heading and heading not in anchors(target))
    ]
    assert broken == []


def test_the_readme_or_a_readers_guide_lists_every_page():
    guides = [ROOT / "README.md", *ROOT.glob("docs/*/README.md"), ROOT / "docs/ta/grading.md"]
    assert set(PAGES) - {target for guide in guides for target, _ in links(guide)} == set()
