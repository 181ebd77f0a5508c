"""Plain words for the errors and exceptions that beginners meet most."""

from pathlib import Path

from gradeline_sdk import Explanations

_first = Explanations(Path(__file__).parent / "explanations.toml").first


def explain_syntax(message: str, source_line: str) -> str:
    return _first("syntax", f"{message}\n> {source_line.strip()}")


def explain_exception(message: str, *, at_import: bool) -> str:
    """A test's message, with a sentence on the exception that it starts with."""
    explanation = (at_import and _first("imports", message)) or _first("exceptions", message)
    return f"{message}\n{explanation}" if explanation else message
