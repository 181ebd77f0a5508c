"""`python.style` and `python.rules`."""

import pytest

from tests.python.support import BOTH, grade, step

UNTIDY = """\
# ruff: noqa
# ruff: disable[F401]
import os  # noqa: F401
def Twice(n):  # ruff: ignore[N802]
    total=n * 2
    return total
"""
CODE = """\
import collections as c
from heapq import heappush as push
from helper import order

class Stack:
    def __init__(self, below=None):
        self.items = []
        self.below = below
    def append(self, item):
        self.items.append(item)
    def depth(self) -> dict:
        return 1 + self.below.depth()
    def sort(self):
        self.items.sort()

def tidy(values, max):
    push(c.deque(), max(1))
    return order(values)

def even(n): return n == 0 or odd(n - 1)
def odd(n): return n != 0 and even(n - 1)
def squares(n): return [it * it for it in __import__("itertools").count(n)]
"""
HELPER = "def order(values):\n    by = sorted\n    while values: return by(values)"


def style(grader, files, options="", assignment=None):
    return grade(grader, files, {"style": f"points = 10\n{options}"}, assignment)


def test_an_upload_cannot_silence_the_style_check(grader):
    files = {"-a b.py": UNTIDY, "ruff.toml": "exclude = ['*']", ".gitignore": "*"} | BOTH
    outcome = step(style(grader, files), "style")
    assert [(it.file, it.line, it.rule) for it in outcome.findings] == [
        ("-a b.py", 3, "F401"),
        ("-a b.py", 4, "N802"),
        ("-a b.py", 5, "E225"),
    ]
    assert outcome.fraction == pytest.approx(0.85)


def test_the_instructors_rules_replace_the_default(grader):
    rules = {"style/pyproject.toml": "[tool.ruff.lint]\nselect = ['D103']"}
    files = {"a.py": UNTIDY, "b.py": "def ("}
    outcome = step(style(grader, files, 'ruff = "style/pyproject.toml"', rules), "style")
    assert [(it.file, it.rule) for it in outcome.findings] == [
        ("b.py", "Unreadable"),
        ("a.py", "D103"),
    ]


def test_invalid_rules_are_no_score(grader):
    result = style(grader, BOTH, 'ruff = "ruff.toml"', {"ruff.toml": "lint.select = ['Nope']"})
    assert result.status == "grader_error"
    assert "Nope" in result.message


@pytest.mark.parametrize(
    ("kind", "rule", "lines"),
    [
        ("forbid", 'classes = ["collections.deque", "list", "dict"]', [7, 17, 22]),
        ("forbid", 'methods = ["heapq.heappush", "sort", "max"]', [14, 17]),
        ("forbid", 'methods = ["sorted"]\nin_method = "tidy"', [2]),
        ("forbid", 'imports = ["*"]\nallow = ["heapq"]', [1, 22]),
        ("forbid", "loops = true", [22, 3]),
        ("forbid", "recursion = true", [12, 20, 21]),
        ("require", 'recursion = true\nin_method = "Stack.append"', [9]),
        ("require", 'definitions = ["Stack.depth", "odd"]\nloops = ["while"]', []),
    ],
)
def test_rules_find_their_lines(grader, kind, rule, lines):
    files = {"code.py": CODE, "helper.py": HELPER, "test_it.py": "import os\nfor _ in []: pass"}
    result = grade(grader, files, {"rules": f"points = 1\n[[steps.{kind}]]\n{rule}"})
    assert [finding.line for finding in step(result, "rules").findings] == lines
