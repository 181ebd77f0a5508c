"""The command that compares mutation testing."""

from pathlib import Path
from statistics import median

import click
from gradeline_pipeline import Grader

from ..figures import Figure, table
from ..measures import CORES
from .generated import submission
from .mutmut import mutmut
from .pit import pit
from .run import Run, gradeline

TOOLS = {"java": pit, "python": mutmut}
WARM_UPS = 2


@click.group()
def main() -> None:
    """Compare Gradeline's mutation step with PIT and mutmut."""


@main.command()
@click.argument("prefixes", nargs=-1, type=click.Choice(list(TOOLS)))
@click.option("--runs", type=click.IntRange(1), default=5, help="Gradeline's, behind each median.")
def speed(prefixes: tuple[str, ...], runs: int) -> None:
    """Time each on a class of 150 lines with 20 tests."""
    rows: list[tuple[str, Figure]] = []
    with Grader() as grader:
        for prefix in prefixes or TOOLS:
            uploads = [submission(prefix, number) for number in range(WARM_UPS + 2 * runs)]
            own = [
                gradeline(grader, prefix, files, {}, spare=number < WARM_UPS + runs)
                for number, files in enumerate(uploads)
            ]
            if len({(run.mutants, run.survivors, run.remark) for run in own}) > 1:
                raise click.ClickException("Gradeline's results differ from run to run.")
            warm, afresh = own[WARM_UPS:-runs], own[-runs:]
            figures = _figures(warm, afresh, TOOLS[prefix](uploads[0], {}))
            rows += [(f"{prefix}-mutation", figure) for figure in figures]
    click.echo(f"{table(rows)}\n\nOn {CORES} cores.")


def _figures(warm: list[Run], afresh: list[Run], other: Run) -> list[Figure]:
    def each_us(runs: list[Run]) -> float:
        return 1e6 * median(run.seconds / run.mutants for run in runs)

    whole_us, loop_us = (1e6 * it / other.mutants for it in (other.seconds, other.loop_seconds))
    counts = f"{warm[0].mutants} mutants, against {other.mutants}"
    return [
        Figure(counts, "ms", 1e3 * median(run.seconds for run in warm), 1e3 * other.seconds),
        Figure("each mutant", "µs", each_us(warm), whole_us),
        Figure("each mutant, with no spare runner", "µs", each_us(afresh), whole_us),
        Figure("each mutant, against the other's mutant loop alone", "µs", each_us(warm), loop_us),
    ]


@main.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def survivors(folders: tuple[Path, ...]) -> None:
    """Compare the lines on which mutants survive. Each folder holds code and its tests."""
    click.echo("| Folder | Gradeline | Other | Both | Gradeline alone | Other alone | Remark |")
    click.echo("|---|---|---|---|---|---|---|")
    with Grader() as grader:
        for folder in folders:
            paths = sorted(path for path in folder.rglob("*") if path.is_file())
            files = {str(path.relative_to(folder)): path.read_bytes() for path in paths}
            libraries = {path: files.pop(path) for path in list(files) if path.endswith(".jar")}
            prefix = "java" if any(path.endswith(".java") for path in files) else "python"
            own = gradeline(grader, prefix, files, libraries, spare=False)
            other = TOOLS[prefix](files, libraries)
            cells = (
                folder.name,
                *(f"{run.survivors} of {run.mutants}" for run in (own, other)),
                *map(_places, (own.lines & other.lines, own.lines - other.lines)),
                _places(other.lines - own.lines),
                own.remark,
            )
            click.echo(f"| {' | '.join(cells)} |")


def _places(lines: set[tuple[str, int]]) -> str:
    return " ".join(f"{name}:{line}" for name, line in sorted(lines))


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.mutation")
