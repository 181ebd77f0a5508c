"""The ways in which a workload is timed."""

import json
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from .figures import Figure, spread
from .server import Server, gradeline, running_server
from .trial import Trial
from .workload import write, zipped

CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Sizes:
    runs: int
    count: int
    warm_ups: int
    baseline_runs: int | None


@contextmanager
def timed(times_ms: list[float]) -> Iterator[None]:
    start = time.perf_counter()
    yield
    times_ms.append(1000 * (time.perf_counter() - start))


@contextmanager
def machine_cpu(times_ms: list[float]) -> Iterator[None]:
    """Counts the whole machine, so that no process escapes it by being short-lived or a spare."""

    def busy_seconds() -> float:
        times = psutil.cpu_times()
        return float(times.user + times.nice + times.system + times.irq + times.softirq)

    start = busy_seconds()
    yield
    times_ms.append(1000 * (busy_seconds() - start))


def warm(trial: Trial, sizes: Sizes) -> list[Figure]:
    """One submission at a time. The two graders take turns, so both meet the same noise."""
    own_ms: list[float] = []
    baseline_ms: list[float] = []
    with running_server() as server:
        assignment_id = _warm_up(server, trial, sizes)
        for _ in range(sizes.runs):
            entry = trial.new_entry()
            with timed(own_ms):
                submission_id = server.upload(assignment_id, entry.archive)
                server.wait_graded(submission_id, poll_seconds=0.01)
            server.wait_idle()
            with timed(baseline_ms):
                trial.baseline.grade(entry.folder)
            trial.check(entry, server.staff_report(submission_id))
    return spread("upload to result, warm", own_ms, baseline_ms)


def sustained(trial: Trial, sizes: Sizes) -> list[Figure]:
    """Many submissions at once, with every core in use."""
    entries = [trial.new_entry() for _ in range(sizes.count)]
    wall_ms: list[float] = []
    cpu_ms: list[float] = []
    with running_server() as server:
        assignment_id = _warm_up(server, trial, sizes)
        with machine_cpu(cpu_ms):
            with timed(wall_ms):
                ids = [server.upload(assignment_id, entry.archive) for entry in entries]
                for submission_id in ids:
                    server.wait_graded(submission_id, poll_seconds=0.1)
            server.wait_idle()
        reports = [server.staff_report(submission_id) for submission_id in ids]
    checked = entries[: sizes.baseline_runs]
    with machine_cpu(cpu_ms), timed(wall_ms), ThreadPoolExecutor(CORES) as pool:
        list(pool.map(trial.baseline.grade, (entry.folder for entry in checked)))
    for entry, report in zip(checked, reports, strict=False):
        trial.check(entry, report)
    own_rate, baseline_rate = len(entries) * 60_000 / wall_ms[0], len(checked) * 60_000 / wall_ms[1]
    own_cpu_ms, baseline_cpu_ms = cpu_ms[0] / len(entries), cpu_ms[1] / len(checked)
    return [
        Figure(f"sustained over {sizes.count}", "a minute", own_rate, baseline_rate, True),
        Figure("CPU time for each of those", "ms", own_cpu_ms, baseline_cpu_ms),
    ]


def cold(trial: Trial, sizes: Sizes) -> list[Figure]:
    """`gradeline grade` with no process running. The first, untimed, fills the caches on disk."""
    own_ms: list[float] = []
    baseline_ms: list[float] = []
    for _ in range(1 + sizes.runs):
        entry = trial.new_entry()
        with timed(own_ms):
            line = gradeline(
                "grade", "--json", trial.assignment_folder, entry.folder / "submission"
            )
        with timed(baseline_ms):
            trial.baseline.grade(entry.folder)
        trial.check(entry, json.loads(line))
    return spread("`gradeline grade`, cold", own_ms[1:], baseline_ms[1:])


def whole_class(trial: Trial, sizes: Sizes) -> list[Figure]:
    """One command, from Canvas's download to its gradebook. The baseline checks a few verdicts."""
    entries = {str(1000 + number): trial.new_entry() for number in range(sizes.count)}
    folder = trial.assignment_folder.parent
    files = {f"student{id}_{id}_9{id}_work.zip": entry.archive for id, entry in entries.items()}
    rows = "".join(["Student,ID,Lab (1)\n", *(f"Student {id},{id},\n" for id in entries)])
    write({"class.zip": zipped(files), "grades.csv": rows.encode()}, folder)
    gradeline("grade", trial.assignment_folder, trial.new_entry().folder / "submission")
    wall_ms: list[float] = []
    cpu_ms: list[float] = []
    with machine_cpu(cpu_ms), timed(wall_ms):
        gradeline(
            *("grade", trial.assignment_folder, "--from-lms", folder / "class.zip"),
            *("--gradebook", folder / "grades.csv", "--column", "Lab"),
        )
    lines = (folder / "class-graded/results.jsonl").read_text().splitlines()
    for report in map(json.loads, lines[-2:]):
        trial.baseline.grade((entry := entries[report["student"]["id"]]).folder)
        trial.check(entry, report)
    return [
        Figure(f"`--from-lms` with {sizes.count} students", "ms", wall_ms[0]),
        Figure("CPU time for each of those", "ms", cpu_ms[0] / sizes.count),
    ]


def start_up(sizes: Sizes) -> list[Figure]:
    own_ms: list[float] = []
    for _ in range(1 + sizes.runs):
        with timed(own_ms):
            gradeline("--help")
    return spread("`gradeline --help`", own_ms[1:])


def _warm_up(server: Server, trial: Trial, sizes: Sizes) -> int:
    """Publishes the assignment, and gives its id once both graders have met it."""
    trial.baseline.grade(trial.new_entry().folder)
    assignment_id = server.publish(trial.workload.assignment)
    archives = [trial.new_entry().archive for _ in range(sizes.warm_ups)]
    for submission_id in [server.upload(assignment_id, archive) for archive in archives]:
        server.wait_graded(submission_id, poll_seconds=0.1)
    server.wait_idle()
    return assignment_id


MEASURES: dict[str, Callable[[Trial, Sizes], list[Figure]]] = {
    measure.__name__: measure for measure in (warm, sustained, cold, whole_class)
}
