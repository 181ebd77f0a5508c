"""The jobs that bring a class in."""

import io
import re
from typing import Any

from gradeline_server.imports.models import ImportedWork
from sqlalchemy import select

from ..pages.results import SOURCE
from ..pages.term import support
from ..workload import zipped
from .course import Course, Ready, good


def _roster_file(prefix: str, count: int) -> dict[str, Any]:
    """All are new to the site."""
    rows = (
        f"New {n},{prefix}{n},{prefix}{n}@example.edu,{prefix}{n:06},Lab {n % 20}\n"
        for n in range(count)
    )
    table = "".join(["Name,Username,Email,Student ID,Section\n", *rows]).encode()
    return dict(support.files(("roster.csv", table)))


def roster(course: Course) -> Ready:
    """It is previewed, and then applied."""
    count, world = course.sized(500), course.world
    browser, url = world.browser("outsider"), f"/courses/{world.other_course.id}/roster"

    def run() -> None:
        preview = good(browser.submit(url, _roster_file("page", count)))
        seen = re.findall(r'name="fingerprint" value="(.*?)"', preview.text)[0]
        assert (
            f"Added {count:,}," in browser.submit(preview.request.path, {"fingerprint": seen}).text
        )

    return f"{count:,} students", run


def roster_by_api(course: Course) -> Ready:
    count, world = course.sized(500), course.world
    program, url = world.program("outsider"), f"/api/courses/{world.other_course.id}/roster"

    def run() -> None:
        for apply in ("false", "true"):
            form = _roster_file("api", count) | {"apply": apply}
            assert len(good(program.post(url, data=form)).json["added"]) == count

    return f"{count:,} students", run


def lms_import(course: Course) -> Ready:
    """Canvas's download and gradebook are sent, looked at, and handed in."""
    world, numbers = course.world, range(course.students)
    work = {f"s{n}_{n + 1}_9{n}_Meter.java": f"// LMS {n}\n{SOURCE}".encode() for n in numbers}
    rows = ["Student,ID,SIS Login ID,Lab (1)\n", *(f"S {n},{n + 1},s{n},\n" for n in numbers)]
    form = support.files(("class.zip", zipped(work)))
    form["gradebook"] = (io.BytesIO("".join(rows).encode()), "grades.csv")
    browser = world.browser("instructor")

    def run() -> None:
        url = good(browser.submit(f"{world.assignment_url}/imports", form)).request.path
        with world.database.read() as session:
            works = select(ImportedWork).filter_by(import_id=int(url.rpartition("/")[2]))
            owners = {f"work-{it.id}": it.clues["username"] for it in session.scalars(works)}
        assert f"Handed in {len(work):,}." in good(browser.submit(url, owners)).text

    return f"{len(work):,} students", run


JOBS = roster, roster_by_api, lms_import
