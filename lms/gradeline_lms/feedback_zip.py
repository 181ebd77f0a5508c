"""Students' reports as one zip, named so that the LMS hands each to its student."""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from typing import IO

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


class FeedbackZip:
    def __init__(self, file: IO[bytes], lms: Lms) -> None:
        self._lms, self._zip = lms, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED)
        self._taken: set[str] = set()

    def close(self) -> None:
        self._zip.close()

    def add(
        self,
        author: Author,
        reply_paths: Sequence[str],
        as_html: Callable[[], str],
        as_text: Callable[[], str],
    ) -> None:
        """Give it only what the student may see."""
        if self._lms is Lms.CANVAS and reply_paths:
            self._zip.writestr(*_for_canvas(reply_paths, as_html, as_text))
        elif reply_paths:
            self._zip.writestr(reply_paths[0], as_html())
        elif self._lms is not Lms.CANVAS:
            stem = re.sub(r"[^\w@-]+", "_", f"{author.name[:60]}_{author.id[:60]}")
            while stem.lower() in self._taken:
                stem += "_"
            self._taken.add(stem.lower())
            self._zip.writestr(f"{stem}.html", as_html())


def _for_canvas(
    paths: Sequence[str], as_html: Callable[[], str], as_text: Callable[[], str]
) -> tuple[str, str | bytes]:
    """Canvas returns a file under the name that the student sent, so it must open as that kind."""
    paths = [path.partition("/")[0] for path in paths]
    if zips := [path for path in paths if path.lower().endswith(".zip")]:
        with zipfile.ZipFile(inner := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", as_html())
        return zips[0], inner.getvalue()
    return min(paths, key=lambda path: bool(_NOT_TEXT.search(path))), as_text()
