"""The whole server's memory, over many submissions."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from threading import Lock

import click

from .campus import WORKLOADS, Student, running_campus, warm_ups_option, workload_option
from .trial import Trial
from .workload import scratch

LIMIT_MB = 2048
MAX_GROWTH = 0.05
PARTS, SAMPLES_PER_PART = 5, 10


@click.command(context_settings={"show_default": True})
@workload_option
@warm_ups_option
@click.option("--count", type=click.IntRange(PARTS * SAMPLES_PER_PART), default=5000)
@click.option("--at-once", type=click.IntRange(1), default=20, help="Students who are waiting.")
def main(workload: str, warm_ups: int, count: int, at_once: int) -> None:
    """Follow the memory of all the server's processes, while students keep its queue full."""
    numbers, turn = iter(range(count)), Lock()
    every = count // (PARTS * SAMPLES_PER_PART)
    samples_mb: list[list[float]] = [[] for _ in range(PARTS)]

    def keep_sending(student: Student) -> None:
        for number in numbers:
            with turn:
                entry = trial.new_entry()
            student.watch(id := student.upload(entry.archive))
            shutil.rmtree(entry.folder)
            if number % every == 0:
                used_mb = campus.processes.pss_bytes() / 2**20
                samples_mb[number * PARTS // count].append(used_mb)
                click.echo(f"After {number:,}: {used_mb:,.0f} MB", err=True)
                if (status := campus.staff_report(id)["status"]) != "graded":
                    raise click.ClickException(f"Submission {id} ended as {status}.")

    with scratch() as folder:
        trial = Trial(WORKLOADS[workload], folder)
        with (
            running_campus(trial, at_once, warm_ups) as campus,
            ThreadPoolExecutor(at_once) as pool,
        ):
            list(pool.map(keep_sending, campus.students))
    click.echo("| Submissions | Median MB | Highest MB |\n|---|--:|--:|")
    for part, samples in enumerate(samples_mb, 1):
        span = f"up to {count * part // PARTS:,}"
        click.echo(f"| {span} | {median(samples):,.0f} | {max(samples):,.0f} |")
    growth = median(samples_mb[-1]) / median(samples_mb[PARTS // 2]) - 1
    click.echo(f"\nFrom the middle part to the last, it changed by {growth:+.1%}.")
    if max(map(max, samples_mb)) > LIMIT_MB or growth > MAX_GROWTH:
        raise click.ClickException(f"It passed {LIMIT_MB:,} MB, or grew by over {MAX_GROWTH:.0%}.")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.memory")
