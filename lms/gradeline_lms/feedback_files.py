"""A student's report as a file, named so that the LMS hands it to them."""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from urllib.parse import quote

from .downloads import Lms
from .downloads.pieces import Author

HOW_TO_RETURN = {
    Lms.CANVAS: "In Canvas, open the assignment and choose Re-Upload Submissions.",
    Lms.MOODLE: "In Moodle, choose Upload multiple feedback files in a zip.",
    Lms.BRIGHTSPACE: "In Brightspace, choose Add Feedback Files.",
    Lms.BLACKBOARD: "Blackboard takes no feedback in bulk, so attach each file to its attempt.",
    Lms.GRADESCOPE: "Gradescope takes no feedback in bulk, so hand these out yourself.",
}
_NOT_TEXT = re.compile(r"\.(zip|jar|t?gz|tar|bz2|xz|rar|7z|pdf|docx?|png|jpe?g|class)$", re.I)


def feedback_file(
    lms: Lms,
    author: Author,
    reply_paths: Sequence[str],
    as_html: Callable[[], str],
    as_text: Callable[[], str],
) -> tuple[str, bytes] | None:
    """Its path in the zip, and its content. Give it only what the student may see."""
    if lms is Lms.CANVAS:
        return _for_canvas(reply_paths, as_html, as_text) if reply_paths else None
    if reply_paths:
        return reply_paths[0], as_html().encode()
    name = re.sub(r"\W+", "_", author.name[:60])
    return f"{name}_{quote(author.email or author.id, safe='@')}.html", as_html().encode()


def _for_canvas(
    paths: Sequence[str], as_html: Callable[[], str], as_text: Callable[[], str]
) -> tuple[str, bytes]:
    """Canvas returns a file under the name that the student sent, so it must open as that kind."""
    paths = [path.partition("/")[0] for path in paths]
    if zips := [path for path in paths if path.lower().endswith(".zip")]:
        with zipfile.ZipFile(inner := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", as_html())
        return zips[0], inner.getvalue()
    return min(paths, key=lambda path: bool(_NOT_TEXT.search(path))), as_text().encode()
