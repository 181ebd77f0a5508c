"""The server's share of the time from upload to result, beside the grader's alone."""

import time
from collections import defaultdict
from statistics import median

import click
from gradeline_pipeline import Grader, read_assignment, read_upload
from gradeline_server.database import utc_now
from gradeline_server.submissions.models import StoredResult, Submission
from sqlalchemy import select

from .campus import WORKLOADS, running_campus, warm_ups_option, workload_option
from .figures import Figure, table
from .measures import timed
from .trial import Trial
from .workload import scratch

SETTLING_SECONDS = 1
"""For spare processes to start."""


def stages_ms(trial: Trial, runs: int, warm_ups: int) -> dict[str, list[float]]:
    """By the server's own clock. Nothing polls meanwhile, so that nothing slows the grading."""
    found: dict[str, list[float]] = defaultdict(list)
    with running_campus(trial, 1, warm_ups) as campus:
        [student] = campus.students
        for _ in range(runs):
            archive, sent_at = trial.new_entry().archive, utc_now()
            with timed(found["upload acknowledged"]):
                id = student.upload(archive)
            stored = None
            while stored is None:
                campus.processes.wait_idle()
                with campus.database.read() as session:
                    stored = session.scalar(select(StoredResult).filter_by(submission_id=id))
                    arrived_at = session.get_one(Submission, id).submitted_at
            for name, start, end in [
                ("1. until it has arrived", sent_at, arrived_at),
                ("2. checking and storing it", arrived_at, stored.queued_at),
                ("3. until a worker has it", stored.queued_at, stored.started_at),
                ("4. loading, grading and packing", stored.started_at, stored.finished_at),
            ]:
                found[name].append(1000 * (end - start).total_seconds())
            with timed(found["5. the report's page"]):
                student.watch(id)
            with timed(found["5. or the API's reply"]):
                campus.staff_report(id)
    return found


def grader_ms(trial: Trial, runs: int, warm_ups: int) -> list[float]:
    assignment = read_assignment(trial.workload.assignment)
    took_ms: list[float] = []
    with Grader() as grader:
        grader.prepare(assignment, wait=True)
        for number in range(warm_ups + runs):
            files = read_upload([("upload.zip", trial.new_entry().archive)], assignment)
            time.sleep(SETTLING_SECONDS * (number >= warm_ups))
            with timed(took_ms):
                grader.grade(assignment, files)
    return took_ms[warm_ups:]


@click.command(context_settings={"show_default": True})
@workload_option
@warm_ups_option
@click.option("--runs", type=click.IntRange(1), default=10, help="Timings behind each median.")
def main(workload: str, warm_ups: int, runs: int) -> None:
    """Time each stage from an upload to its result, and then the grader with no server."""
    with scratch() as folder:
        trial = Trial(WORKLOADS[workload], folder)
        found = stages_ms(trial, runs, warm_ups)
        found["the grader alone, which is part of 4"] = grader_ms(trial, runs, warm_ups)
    click.echo(table([(workload, Figure(name, "ms", median(ms))) for name, ms in found.items()]))


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.share")
