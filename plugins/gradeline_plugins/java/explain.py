"""Plain words for the errors and exceptions that beginners meet most."""

import re
import tomllib
from functools import cache
from pathlib import Path

from .compiler import Problem


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / "explanations.toml").read_text("utf-8"))


def explain(problem: Problem, source_line: str) -> str:
    """The first entry whose pattern fits javac's code for the error, its message and the line."""
    described = f"{problem.code}: {problem.message}\n> {source_line}"
    for pattern, explanation in _catalogue()["errors"].items():
        if found := re.match(pattern, described, re.DOTALL):
            return explanation.format(*found.groups())
    return ""


def explain_exception(message: str) -> str:
    """A test's message, with a sentence on the exception that it starts with."""
    explanation = _catalogue()["exceptions"].get(re.split(r"[:\n]", message, maxsplit=1)[0])
    return f"{message}\n{explanation}" if explanation else message
