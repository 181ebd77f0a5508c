"""The ids by which links reach a file or a line of a report."""

from hashlib import sha256


def line_anchor(path: str, line: int | None = None) -> str:
    """It depends on nothing but the path and the line, so it is the same for every reader."""
    file = f"file-{sha256(path.encode(errors='replace')).hexdigest()[:10]}"
    return f"{file}-L{line}" if line else file
