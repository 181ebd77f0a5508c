"""Runs each job in a process of its own, so that its memory is told apart."""

import multiprocessing
import os
import re
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import click
from gradeline_server.app import create_app
from gradeline_server.interpreter import settle
from gradeline_server.settings import Settings

from ..pages.term import generate, support
from ..workload import scratch
from . import class_jobs, people_jobs, submission_jobs
from .course import ASSIGNMENTS, ATTEMPTS, Course, students_at

FACTOR = 10
CASES = {
    job.__name__: job for each in (class_jobs, submission_jobs, people_jobs) for job in each.JOBS
}
T = TypeVar("T")

_inherited: list[Callable[[], object]] = []


class Cost(NamedTuple):
    size: str
    ms: float
    cpu_ms: float
    peak_mb: float
    """Above what the process had before, and that of a process that it starts."""

    def cells(self) -> list[str]:
        return [self.size, *(f"{figure:,.0f}" for figure in self[1:])]


def _call_inherited() -> object:
    return _inherited[0]()


def forked(work: Callable[[], T]) -> T:
    _inherited[:] = [work]
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_call_inherited).result()  # type: ignore[return-value]


def _status_mb(name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def measure(name: str, course: Course) -> Cost:
    size, run = CASES[name](course)
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    before_mb, start, cpu_start = _status_mb("VmRSS"), time.perf_counter(), _cpu_seconds()
    run()
    took = 1000 * (time.perf_counter() - start), 1000 * (_cpu_seconds() - cpu_start)
    child_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    return Cost(size, *took, _status_mb("VmHWM") - before_mb + child_mb)


def costs(names: Sequence[str], scale: float) -> Iterator[Cost]:
    with scratch() as folder:
        world = support.World(create_app(Settings(data_dir=folder / "data")))
        world.browser("instructor").get(world.assignment_url)
        world.database.engine.dispose()  # No connection may cross a fork.
        settle()  # As the server does.
        students = students_at(scale)
        sizes = students, students * ASSIGNMENTS * ATTEMPTS, ASSIGNMENTS
        regrade_id = forked(lambda: generate(world, *sizes)["regrade"].id)
        course = Course(world, folder / "data", regrade_id, scale)
        for name in names:
            yield (cost := forked(partial(measure, name, course)))
            click.echo(f"{name}: {cost.size} in {cost.ms:,.0f} ms", err=True)


@click.command(context_settings={"show_default": True})
@click.argument("wanted", nargs=-1, type=click.Choice(list(CASES)))
@click.option(
    "--scale", type=click.FloatRange(0, 1, min_open=True), default=1, help="Shrinks both sizes."
)
def main(wanted: tuple[str, ...], scale: float) -> None:
    """Time the named jobs, or all, at their usual size and at ten times it."""
    names = [name for name in CASES if name in (wanted or CASES)]
    usual, large = list(costs(names, scale)), list(costs(names, scale * FACTOR))
    figures = "ms | CPU ms | Peak MB"
    click.echo(f"| Job | Usual | {figures} | Ten times | {figures} | Growth of CPU time |")
    click.echo("|---|" + "---|--:|--:|--:|" * 2 + "--:|")
    for name, one, ten in zip(names, usual, large, strict=True):
        cells = [name, *one.cells(), *ten.cells(), f"{ten.cpu_ms / one.cpu_ms:.1f}×"]
        click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.wide")
