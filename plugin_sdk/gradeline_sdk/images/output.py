"""Another grader's output, made fit to store and show."""

import re

MAX_CHARACTERS = 40_000
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x00")


def readable(text: str) -> str:
    """Without a terminal's colours or broken characters, and without the middle if it is long."""
    if len(text) > MAX_CHARACTERS:
        kept = MAX_CHARACTERS // 2 - 50
        text = f"{text[:kept]}\n[{len(text) - 2 * kept:,} characters left out]\n{text[-kept:]}"
    return _ESCAPES.sub("", text).encode(errors="replace").decode()
