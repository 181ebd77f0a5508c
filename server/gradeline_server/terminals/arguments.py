"""A program's command line, as a user types it."""

import shlex

from ..refusal import Refusal

MAX_BYTES = 500


def split_arguments(line: str) -> list[str]:
    """Quotes group words, as in a shell. Nothing else is special. Raises Refusal."""
    if len(line.encode()) > MAX_BYTES or "\0" in line:
        raise Refusal(f"The arguments can be up to {MAX_BYTES} characters of plain text.")
    try:
        return shlex.split(line)
    except ValueError:
        raise Refusal(
            "The arguments have a quote that is never closed, or end in a backslash."
        ) from None
