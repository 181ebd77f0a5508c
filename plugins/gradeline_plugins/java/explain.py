"""Plain words for the errors and exceptions that beginners meet most."""

import re
from pathlib import Path

from gradeline_sdk import Explanations

from .compiler import Problem

_first = Explanations(Path(__file__).parent / "explanations.toml", flags=re.DOTALL).first


def explain(problem: Problem, source_line: str) -> str:
    """The first entry whose pattern fits javac's code for the error, its message and the line."""
    return _first("errors", f"{problem.code}: {problem.message}\n> {source_line}")


def explain_exception(message: str) -> str:
    """A test's message, with a sentence on the exception that it starts with."""
    explanation = _first("exceptions", message)
    return f"{message}\n{explanation}" if explanation else message
