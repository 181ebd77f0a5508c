"""The folder of HTML reports that `grade --html` writes."""

import os
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import click
from gradeline_feedback import PAGE_SIGNATURE, Report, ScoreTable, printable, to_index, to_page

INDEX = "index.html"
MAX_STEM_BYTES = 150
SIGNATURE_WITHIN_BYTES = 500


def short_names(submissions: Sequence[str]) -> list[str]:
    """Each path without the folders that all share, so `hw/ana/a.zip` becomes `ana/a.zip`."""
    paths = [Path(os.path.normpath(Path.cwd() / path)) for path in submissions]
    shared = os.path.commonpath([path.parent for path in paths])
    return [str(path.relative_to(shared)) for path in paths]


def page_names(names: Sequence[str]) -> list[str]:
    """File names that differ even where letter case doesn't count, as on a USB stick."""
    taken = {INDEX}
    pages = []
    for name in names:
        bare = re.sub(r"(?i)\.(zip|jar|tgz|tar(\.\w+)?)$", "", name)
        stem = re.sub(r"[^\w.]+", "-", bare).strip("-.").encode()[:MAX_STEM_BYTES]
        start = stem.decode(errors="ignore") or "submission"
        candidates = (f"{start}-{n}.html" if n > 1 else f"{start}.html" for n in count(1))
        pages.append(next(page for page in candidates if page.casefold() not in taken))
        taken.add(pages[-1].casefold())
    return pages


class ReportFolder:
    """Checks before any grading that the reports can be written, and would replace only reports."""

    def __init__(self, folder: Path, names: Sequence[str], *, indexed: bool) -> None:
        self.folder, self.names = folder, names
        self.pages = page_names(names)
        self.front_page = folder / (INDEX if indexed else self.pages[0])
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for path in (self.front_page, *(folder / page for page in self.pages)):
                if path.exists() and not _is_report(path):
                    raise refusal(f"{path} is not a report, and would be overwritten")
        except OSError as error:
            raise refusal(f"{error.filename}: {error.strerror}") from error
        if not os.access(folder, os.W_OK):
            raise refusal(f"{folder} can't be written to")

    def write_report(self, index: int, report: Report) -> str:
        """Returns the name of its file."""
        self._write(self.pages[index], to_page(report, self.names[index]))
        return self.pages[index]

    def finish(self, scores: ScoreTable) -> Path:
        """Returns the page to open first."""
        if self.front_page.name == INDEX:
            self._write(INDEX, to_index(scores))
        return self.front_page

    def _write(self, page: str, html: str) -> None:
        try:
            (self.folder / page).write_text(html, "utf-8")
        except OSError as error:
            raise click.ClickException(f"Can't write {page}: {error.strerror}.") from error


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(SIGNATURE_WITHIN_BYTES)
    return not start or PAGE_SIGNATURE.encode() in start


def refusal(cause: str) -> click.BadParameter:
    return click.BadParameter(printable(f"{cause}. Choose another folder."), param_hint="--html")
