"""The jobs. Each gets ready, and gives its size in words and the part that is timed."""

import io
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gradeline_sdk import FileCoverage, Files, Finding, LineState, Source, Visibility
from gradeline_server import blobs
from gradeline_server.backups import back_up, restore
from gradeline_server.database import utc_now
from gradeline_server.imports.models import ImportedWork
from gradeline_server.jobs.models import Job
from gradeline_server.regrading.comparison import Comparer, store_comparison
from gradeline_server.regrading.models import Regrade
from gradeline_server.settings import Settings
from sqlalchemy import delete, select

from ..pages.results import SOURCE
from ..pages.term import support
from ..workload import zipped

ASSIGNMENTS, ATTEMPTS = 10, 5
Ready = tuple[str, Callable[[], object]]


@dataclass(frozen=True)
class Course:
    world: Any
    data: Path
    regrade_id: int
    scale: float

    def sized(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    @property
    def students(self) -> int:
        return students_at(self.scale)

    @property
    def submissions(self) -> int:
        return self.students * ASSIGNMENTS * ATTEMPTS

    def fetching(self, url: str, reader: str = "instructor") -> Callable[[], object]:
        """It keeps nothing of the reply, so the memory is the server's."""
        browser = self.world.browser(reader)
        return lambda: sum(map(len, _good(browser.get(url)).response))


def students_at(scale: float) -> int:
    return max(2, round(200 * scale))


def _good(reply: Any) -> Any:
    if reply.status_code >= 400:
        raise RuntimeError(f"{reply.request.path}: {support.text_of(reply)[:2000]}")
    return reply


def _uploading(course: Course, files: Files) -> Callable[[], object]:
    program, url = course.world.program("ta"), f"/api{course.world.assignment_url}/submissions"
    form = support.files(("work.zip", zipped({"Meter.java": SOURCE.encode(), **files})))
    return lambda: _good(program.post(url, data=form))


def large_upload(course: Course) -> Ready:
    size = course.sized(4_900_000)
    files = {"data.bin": random.Random(1).randbytes(size)}
    return f"{size / 1e6:.1f} MB", _uploading(course, files)


def upload_of_many_files(course: Course) -> Ready:
    files = {f"p/C{n}.java": f"// {n}\n{SOURCE}".encode() for n in range(course.sized(199))}
    return f"{len(files):,} files", _uploading(course, files)


def long_report(course: Course) -> Ready:
    """With coverage on every line, and a finding on every tenth."""
    numbers, path, world = range(1, course.sized(500) + 1), "Meter.java", course.world
    text = "".join(f"    int left{n}(int minutes) {{ return minutes - {n}; }}\n" for n in numbers)
    states = list(LineState)
    coverage = FileCoverage(file=path, lines={n: states[n % len(states)] for n in numbers})
    findings = tuple(Finding(file=path, line=n, message="Name it.") for n in numbers[::10])
    plain = support.result()
    step = plain.steps[0].model_copy(
        update={"coverage": (coverage,), "findings": findings, "visibility": Visibility.VISIBLE}
    )
    sources = (Source(path=path, text=text),)
    long = plain.model_copy(update={"steps": (step,), "sources": sources})
    with world.database.write() as session:
        session.execute(delete(Job))
    first, second = (world.hand_in("classmate", result) for result in (plain, long))
    course.fetching(f"/submissions/{first.id}", "classmate")()
    return f"{len(numbers):,} lines", course.fetching(f"/submissions/{second.id}", "classmate")


def roster(course: Course) -> Ready:
    """All are new to the site. It is previewed, and then applied."""
    count, world = course.sized(500), course.world
    rows = (f"New {n},new{n},new{n}@example.edu,9{n:06},Lab {n % 20}\n" for n in range(count))
    table = "".join(["Name,Username,Email,Student ID,Section\n", *rows]).encode()
    program, url = world.program("outsider"), f"/api/courses/{world.other_course.id}/roster"

    def run() -> None:
        for apply in ("false", "true"):
            form = support.files(("roster.csv", table)) | {"apply": apply}
            assert len(_good(program.post(url, data=form)).json["added"]) == count

    return f"{count:,} students", run


def gradebook_csv(course: Course) -> Ready:
    url = f"{course.world.course_url}/gradebook.csv"
    return f"{course.students * ASSIGNMENTS:,} grades", course.fetching(url)


def gradebook_xlsx(course: Course) -> Ready:
    url = f"{course.world.course_url}/gradebook.xlsx"
    return f"{course.students * ASSIGNMENTS:,} grades", course.fetching(url)


def download_all(course: Course) -> Ready:
    url = f"{course.world.assignment_url}/submissions.zip?attempts=all"
    return f"{course.students * ATTEMPTS:,} submissions", course.fetching(url)


def regrade_preview(course: Course) -> Ready:
    """The job that compares all grades once the submissions are graded, and then the page."""
    database, show = course.world.database, course.fetching(f"/regrades/{course.regrade_id}")

    def run() -> None:
        with database.read() as session:
            regrade = session.get_one(Regrade, course.regrade_id)
            comparison = Comparer(session, regrade, utc_now()).plain()
        with database.write() as session:
            store_comparison(session, session.get_one(Regrade, regrade.id), comparison)
        show()

    return f"{course.students * ATTEMPTS:,} submissions", run


def lms_import(course: Course) -> Ready:
    """Canvas's download and gradebook are sent, looked at, and handed in."""
    world, numbers = course.world, range(course.students)
    work = {f"s{n}_{n + 1}_9{n}_Meter.java": f"// LMS {n}\n{SOURCE}".encode() for n in numbers}
    rows = ["Student,ID,SIS Login ID,Lab (1)\n", *(f"S {n},{n + 1},s{n},\n" for n in numbers)]
    form = support.files(("class.zip", zipped(work)))
    form["gradebook"] = (io.BytesIO("".join(rows).encode()), "grades.csv")
    browser = world.browser("instructor")

    def run() -> None:
        url = _good(browser.submit(f"{world.assignment_url}/imports", form)).request.path
        with world.database.read() as session:
            works = select(ImportedWork).filter_by(import_id=int(url.rpartition("/")[2]))
            owners = {f"work-{it.id}": it.clues["username"] for it in session.scalars(works)}
        assert f"Handed in {len(work):,}." in _good(browser.submit(url, owners)).text

    return f"{len(work):,} students", run


def backup(course: Course) -> Ready:
    """The generated submissions share their files, so this first stores 2 kB for each."""
    chance = random.Random(1)
    packs = [blobs.pack(chance.randbytes(2000)) for _ in range(course.submissions)]
    with course.world.database.write() as session:
        blobs.put(session, *packs)
    settings, file = Settings(data_dir=course.data), course.data.with_name("backup")
    return f"{course.submissions:,} submissions", lambda: back_up(settings, file)


def restoring(course: Course) -> Ready:
    if not (file := course.data.with_name("backup")).exists():
        backup(course)[1]()
    settings = Settings(data_dir=course.data.with_name("restored"))
    return f"{course.submissions:,} submissions", lambda: restore(settings, file)


CASES = {
    case.__name__: case
    for case in (
        *(gradebook_csv, gradebook_xlsx, download_all, regrade_preview, long_report),
        *(large_upload, upload_of_many_files, roster, lms_import, backup, restoring),
    )
}
