"""What is particular to Java when reference tests are judged, and a student's test joins them."""

import posixpath
import re
from collections.abc import Sequence
from typing import Any

from gradeline_sdk import Examiner, Files, Testable

from .components import COMPONENT_SYNTAX
from .text import NAME, PACKAGE, masked, package_of, sources_of


def examiner(language: Testable[Any, Any]) -> Examiner:
    return Examiner(
        language=language,
        syntax=COMPONENT_SYNTAX,
        is_comment=lambda found: found[0].startswith("/"),
        as_reference=_as_reference,
    )


def _as_reference(
    text: str, classes: Sequence[str], word: str, reference: Files
) -> tuple[str, str]:
    """It goes into the package of the first reference test, with classes named like no others."""
    names = {name: f"Case{word}Helper{number}" for number, name in enumerate(classes)}
    name = names[classes[0]] = f"Case{word}Test"
    for found in reversed(list(re.finditer(NAME, masked(text)))):
        text = text[: found.start()] + names.get(found[0], found[0]) + text[found.end() :]
    path, neighbour = next(iter(sources_of(reference).items()), ("", ""))
    package = package_of(masked(neighbour))
    text = (f"package {package};\n" if package else "") + PACKAGE.sub("", text, count=1).lstrip()
    return posixpath.join(posixpath.dirname(path), f"{name}.java"), text
