"""The command that runs the benchmarks."""

import click

from .figures import Figure, table
from .languages import all_workloads
from .measures import CORES, MEASURES, Sizes, start_up
from .trial import Trial
from .workload import scratch

WORKLOADS = all_workloads()
START_UP = "start-up"
NAMES = [*WORKLOADS, START_UP]


@click.command(context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option(
    "--measure",
    "measures",
    multiple=True,
    type=click.Choice(list(MEASURES)),
    help="Take this measure, in place of the workload's usual ones. Can be repeated.",
)
@click.option("--runs", type=click.IntRange(1), default=20, help="Timings behind each median.")
@click.option("--count", type=click.IntRange(1), default=300, help="Submissions in `sustained`.")
@click.option(
    "--warm-ups", type=click.IntRange(1), default=20, help="Untimed submissions to a new server."
)
@click.option(
    "--baseline-runs", type=click.IntRange(1), help="In `sustained`, time it on so many, not all."
)
def main(names: tuple[str, ...], measures: tuple[str, ...], **sizes: int) -> None:
    """Time the named workloads, or all, in Gradeline and in their baselines."""
    rows: list[tuple[str, Figure]] = []
    try:
        for name in names or NAMES:
            if name == START_UP:
                rows += [(name, figure) for figure in start_up(Sizes(**sizes))]
                continue
            with scratch() as folder:
                trial = Trial(WORKLOADS[name], folder)
                for measure in measures or trial.workload.measures:
                    click.echo(f"{name}: {measure}", err=True)
                    rows += [(name, figure) for figure in MEASURES[measure](trial, Sizes(**sizes))]
    finally:
        # A long run that fails or is interrupted still shows what it had measured.
        if rows:
            click.echo(f"{table(rows)}\n\nOn {CORES} cores.")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
