"""Names what a student's code lacks, from the compile errors of a test that needs it.

These words reach students even from hidden tests, so they hold signatures and nothing else.
"""

import re
from collections.abc import Collection

from .compiler import Problem
from .text import NAME, masked

SYMBOL = re.compile(
    r"symbol: +(?P<kind>static|\w+) (?P<name>[^\n]+)"
    r"(?:\n +location: (?:variable \S+ of type|class|interface|package) (?P<owner>[\w$.]+))?"
)
WRONG_ARGUMENTS = re.compile(
    rf"(?:method|constructor) (?P<name>{NAME}) in \w+ (?P<owner>[\w$.]+).* cannot be applied"
    r".*?found: +(?P<types>[^\n]*)",
    re.DOTALL,
)
NO_OVERLOAD = re.compile(rf"no suitable \w+ found for (?P<name>{NAME})\((?P<types>[^\n]*)\)")
NOT_VISIBLE = re.compile(r"(.+?) (?:has \w+ access|is not public) in ([\w$.]+)")
NOT_STATIC = re.compile(r"non-static \w+ (\S+) cannot")
PACKAGES = re.compile(r"\b(?:[a-z_][\w$]*\.)+(?=[A-Z])")


def missing(
    problem: Problem, text: str, classes: Collection[str], methods: Collection[str]
) -> list[str]:
    """`classes` and `methods` are the simple names of those in the student's code."""
    message = PACKAGES.sub("", problem.message)
    if found := SYMBOL.search(message):
        owner = f"{found['owner']}." if found["owner"] in classes else ""
        is_type = found["kind"] == "class" or (not owner and found["name"][0].isupper())
        return [f"class {found['name']}" if is_type else owner + found["name"]]
    found = WRONG_ARGUMENTS.match(message) or NO_OVERLOAD.match(message)
    if found and (found["name"] in classes or found["name"] in methods):
        owner = found.groupdict().get("owner", "")
        prefix = "new " if found["name"] in classes else f"{owner}." if owner else ""
        return [f"{prefix}{found['name']}({found['types'].replace('no arguments', '')})"]
    if found := NOT_VISIBLE.match(message):
        return [f"public {found[1]} in {found[2]}"]
    if found := NOT_STATIC.match(message):
        return [f"static {found[1]}"]
    if problem.code == "doesnt.exist":
        return []
    code = masked(text)
    start = max(code.rfind(mark, 0, problem.offset) for mark in ";{}") + 1
    statement = code[start : code.find(";", problem.offset)]
    called = [name for name in re.findall(rf"({NAME})\s*\(", statement) if name in methods]
    detail = "throws clause" if problem.code.startswith("unreported") else "types"
    return [f"{name}(…) with the {detail} that the assignment gives" for name in called]
