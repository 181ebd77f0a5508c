"""One workload, laid out on disk for a run."""

import itertools
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .verdicts import Verdicts, check_agreement
from .workload import Workload, write, zipped


@dataclass(frozen=True)
class Entry:
    """One submission, ready for both graders."""

    folder: Path
    archive: bytes


class Trial:
    def __init__(self, workload: Workload, folder: Path) -> None:
        self.workload = workload
        self.assignment_folder = write(workload.assignment, folder / "assignment")
        self.baseline = workload.baseline(self.assignment_folder)
        self._folder = folder
        # Caches on disk outlive a run, so no two runs may share their numbers.
        self._numbers = itertools.count(10**8 + secrets.randbelow(10**9))

    def new_entry(self) -> Entry:
        number = next(self._numbers)
        files = self.workload.submission(number)
        folder = self._folder / str(number)
        write(files, folder / "submission")
        return Entry(folder, zipped(files))

    def check(self, entry: Entry, report: dict[str, Any]) -> None:
        check_agreement(Verdicts.of_report(report), self.baseline.verdicts(entry.folder))
