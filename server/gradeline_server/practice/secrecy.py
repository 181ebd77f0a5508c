"""Keeps the model solution's code out of a model run, though its program can read its own files."""

import posixpath
import re
from collections.abc import Iterable

from gradeline_sdk import Files, decode

MIN_LINE_CHARACTERS = 8
QUOTED_SHARE = 0.5
"""Of a file's lines. A menu that is written out in the source stays below it."""


def names_code(typed: str, paths: Iterable[str]) -> bool:
    """Whether the input could make a program that reads a named file read its own code."""
    names = {posixpath.basename(path).lower() for path in paths}
    words = {word.rstrip(".") for word in re.findall(r"[\w.$-]+", typed.lower())}
    return "/proc/" in typed or bool(names & words)


def shows_code(output: str, sources: Files) -> bool:
    """Whether it has a stack trace, or much of a source file."""
    for path, content in sources.items():
        if re.search(re.escape(posixpath.basename(path)) + r'(:|", line )\d', output):
            return True
        lines = {line.strip() for line in decode(content).splitlines()}
        lines = {line for line in lines if len(line) >= MIN_LINE_CHARACTERS}
        code = {line for line in lines if re.search(r"\w\(|[=;{]", line)}
        if code and sum(line in output for line in code) >= QUOTED_SHARE * len(code):
            return True
    return False
