"""The jobs that grow with one submission."""

import random
from collections.abc import Callable

from gradeline_sdk import FileCoverage, Files, Finding, LineState, Source, Visibility
from gradeline_server.jobs.models import Job
from sqlalchemy import delete

from ..pages.results import SOURCE
from ..pages.term import support
from ..workload import zipped
from .course import Course, Ready, good


def _uploading(course: Course, files: Files, *, by_page: bool = False) -> Callable[[], object]:
    world, url = course.world, f"{course.world.assignment_url}/submissions"
    form = support.files(("work.zip", zipped({"Meter.java": SOURCE.encode(), **files})))
    if by_page:
        browser = world.browser("instructor")
        form["csrf_token"] = browser.csrf_token()
        return lambda: good(browser.post(url, data=form))
    program = world.program("ta")
    return lambda: good(program.post(f"/api{url}", data=form))


def large_upload(course: Course, *, by_page: bool = False) -> Ready:
    size = course.sized(4_900_000)
    files = {"data.bin": random.Random(by_page).randbytes(size)}
    return f"{size / 1e6:.1f} MB", _uploading(course, files, by_page=by_page)


def large_upload_by_page(course: Course) -> Ready:
    return large_upload(course, by_page=True)


def upload_of_many_files(course: Course) -> Ready:
    files = {f"p/C{n}.java": f"// {n}\n{SOURCE}".encode() for n in range(course.sized(199))}
    return f"{len(files):,} files", _uploading(course, files)


def long_report(course: Course, prefix: str = "") -> Ready:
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
    course.fetching(f"{prefix}/submissions/{first.id}", "classmate")()
    return f"{len(numbers):,} lines", course.fetching(
        f"{prefix}/submissions/{second.id}", "classmate"
    )


def long_report_by_api(course: Course) -> Ready:
    return long_report(course, "/api")


JOBS = long_report, long_report_by_api, large_upload, large_upload_by_page, upload_of_many_files
