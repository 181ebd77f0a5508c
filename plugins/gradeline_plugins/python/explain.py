"""Plain words for the errors and exceptions that beginners meet most."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).parent / "explanations.toml").read_text("utf-8"))


def _first(table: str, described: str) -> str:
    entries = _catalogue()[table].items()
    return next((text for pattern, text in entries if re.match(pattern, described)), "")


def explain_syntax(message: str, source_line: str) -> str:
    return _first("syntax", f"{message}\n> {source_line.strip()}")


def explain_exception(message: str, *, at_import: bool) -> str:
    """A test's message, with a sentence on the exception that it starts with."""
    explanation = (at_import and _first("imports", message)) or _first("exceptions", message)
    return f"{message}\n{explanation}" if explanation else message
