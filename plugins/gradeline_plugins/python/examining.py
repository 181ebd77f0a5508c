"""What is particular to Python when reference tests are judged, and a student's test joins them."""

import re
from typing import Any

from gradeline_sdk import Examiner, Testable

from .components import COMPONENT_SYNTAX

_BEFORE_DOCSTRING = re.compile(r":[ \t]*\n\s*\Z")
_NEARBY_CHARACTERS = 200


def examiner(language: Testable[Any, Any]) -> Examiner:
    return Examiner(
        language=language,
        syntax=COMPONENT_SYNTAX,
        is_comment=_is_comment,
        as_reference=lambda text, classes, word, reference: (f"test_case_{word.lower()}.py", text),
    )


def _is_comment(found: re.Match[str]) -> bool:
    """Docstrings too, unless one is the whole body of its function or class."""
    if not found[1]:
        return found[0].startswith("#")
    before = found.string[max(found.start() - _NEARBY_CHARACTERS, 0) : found.start()]
    after = found.string[found.end() : found.end() + _NEARBY_CHARACTERS]
    indent = before.rpartition("\n")[2]
    opens = not indent or _BEFORE_DOCSTRING.search(before)
    return bool(opens and re.match(rf"[ \t]*\n(?:[ \t]*\n)*{indent}[^\s)\]}},.]", after))
