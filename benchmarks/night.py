"""Deadline night: a class uploads at once, and everyone keeps their status page open."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import click

from .campus import WORKLOADS, Student, running_campus, warm_ups_option, workload_option
from .figures import Figure, spread, table
from .measures import CORES, machine_cpu, timed
from .trial import Entry, Trial
from .workload import scratch

STUDENTS_PER_BASELINE_RUN = 5
"""The target: 300 are graded in the time that the baseline needs for 60."""


def night(
    trial: Trial, students: int, seconds: float, warm_ups: int, workers: int | None, checked: int
) -> list[Figure]:
    entries = [trial.new_entry() for _ in range(students)]
    chance = random.Random(1)
    arrivals = sorted(chance.uniform(0, seconds) for _ in entries)
    acknowledged_ms: list[float] = []
    wall_ms: list[float] = []
    cpu_ms: list[float] = []

    def take_part(student: Student, entry: Entry, arrival: float) -> int:
        time.sleep(max(0, start + arrival - time.monotonic()))
        with timed(acknowledged_ms):
            submission_id = student.upload(entry.archive)
        student.watch(submission_id)
        return submission_id

    with running_campus(trial, students, warm_ups, workers) as campus:
        web_before_ms = campus.web_cpu_ms()
        with machine_cpu(cpu_ms), timed(wall_ms), ThreadPoolExecutor(students) as pool:
            start = time.monotonic()
            ids = list(pool.map(take_part, campus.students, entries, arrivals))
        web_ms = campus.web_cpu_ms() - web_before_ms
        memory_mb = campus.processes.pss_bytes() / 2**20
        reports = [campus.staff_report(id) for id in ids]
    if lost := students - len({it["id"] for it in reports if it["status"] == "graded"}):
        raise click.ClickException(f"{lost} of {students} submissions were not graded.")

    trial.baseline.grade(trial.new_entry().folder)
    with timed(wall_ms), ThreadPoolExecutor(CORES) as pool:
        list(pool.map(trial.baseline.grade, (entry.folder for entry in entries[:checked])))
    for entry, report in zip(entries[:checked], reports, strict=False):
        trial.check(entry, report)
    fifth = students / STUDENTS_PER_BASELINE_RUN
    name = f"all {students} have their report; baseline for {fifth:g}, scaled from {checked}"
    return [
        *spread("upload acknowledged", acknowledged_ms),
        Figure(name, "s", wall_ms[0] / 1000, wall_ms[1] / 1000 * fifth / checked),
        Figure("lost", "submissions", lost),
        Figure("polls of status pages", "requests", sum(it.polls for it in campus.students)),
        Figure("CPU time for each submission", "ms", cpu_ms[0] / students),
        Figure("of which the web processes'", "ms", web_ms / students),
        Figure("the server's memory at the end", "MB", memory_mb),
    ]


@click.command(context_settings={"show_default": True})
@workload_option
@warm_ups_option
@click.option("--students", type=click.IntRange(1), default=300)
@click.option("--seconds", type=click.FloatRange(0), default=60, help="In which they all upload.")
@click.option(
    "--workers",
    type=click.IntRange(1),
    multiple=True,
    help="Repeat it to compare. Without it, one for each core.",
)
@click.option("--baseline-runs", type=click.IntRange(1), default=4, help="Timed, and then scaled.")
def main(
    workload: str,
    warm_ups: int,
    students: int,
    seconds: float,
    workers: tuple[int, ...],
    baseline_runs: int,
) -> None:
    """Time a class that uploads at once, and keeps its status pages open."""
    rows: list[tuple[str, Figure]] = []
    with scratch() as folder:
        trial, checked = Trial(WORKLOADS[workload], folder), min(baseline_runs, students)
        for count in workers or (CORES,):
            figures = night(trial, students, seconds, warm_ups, count, checked)
            rows += [(f"{workload}, workers: {count}", figure) for figure in figures]
    click.echo(f"{table(rows)}\n\nOn {CORES} cores.")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.night")
