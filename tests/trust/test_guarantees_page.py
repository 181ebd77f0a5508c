import re
from pathlib import Path

TESTS = Path(__file__).parents[1]


def test_each_promise_names_tests_that_exist():
    page = (TESTS.parent / "docs/admin/guarantees.md").read_text()
    named = set(re.findall(r"`(\w+/test_\w+\.py)`", page))
    assert named
    assert [name for name in named if not (TESTS / name).exists()] == []
