"""What is graded, and the baseline that grades it too."""

import io
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from gradeline_sdk import Files

from .verdicts import Verdicts

EXAMPLES = Path(__file__).parent.parent / "examples"


class Baseline(Protocol):
    """The usual way to grade an assignment. It is set up before anything is timed."""

    def grade(self, folder: Path) -> None:
        """Grades the files in `folder/submission`, and leaves its reports in `folder`."""

    def verdicts(self, folder: Path) -> Verdicts:
        """Reads those reports. This is not timed."""


@dataclass(frozen=True, kw_only=True)
class Workload:
    name: str
    assignment: Files
    submission: Callable[[int], Files]
    """Gives different code for each number."""
    baseline: Callable[[Path], Baseline]
    """Is given the assignment's folder."""
    measures: tuple[str, ...] = ("warm",)
    """Those that a run takes unless it names its own."""


def zipped(files: Files) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for path, content in files.items():
            writer.writestr(path, content)
    return archive.getvalue()


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gradeline-benchmark-") as folder:
        yield Path(folder)


def write(files: Files, folder: Path) -> Path:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
