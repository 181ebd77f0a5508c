"""The source avoids what a supported Python gets wrong."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
POSSESSIVE_GROUP = re.compile(r"[)}][*+?]\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5 that keeps a half-matched repeat. `(?>(?:...)*)` means the same, and works."""
    sources = list(ROOT.glob("*/gradeline_*/**/*.py"))
    assert len(sources) > 500
    assert [path for path in sources if POSSESSIVE_GROUP.search(path.read_text())] == []
