"""The area under the ROC curve on a labelled data set, beside other tools' scores."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple, TypeAlias

import click
import numpy as np
from gradeline_cli.similarity_input import on_disk, read_all
from gradeline_pipeline import installed_tokenisers
from gradeline_similarity.comparison import Comparison

INDEPENDENT = "independent"
ORIGINAL = "original"
TUNING_TASKS = ("case-02", "case-05")

Scores: TypeAlias = dict[tuple[str, frozenset[str]], float]
Tasks: TypeAlias = dict[str, dict[str, Path]]


class Label(NamedTuple):
    task: str
    pair: frozenset[str]
    level: str


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def read_labelled(folder: Path) -> tuple[Tasks, list[Label]]:
    labels = [
        Label(row["task"], frozenset((row["a"], row["b"])), row["level"])
        for row in rows_of(folder / "labels.csv")
    ]
    tasks = {label.task for label in labels}
    return {task: {it.name: it for it in (folder / task).iterdir()} for task in tasks}, labels


def read_ir_plag(folder: Path) -> tuple[Tasks, list[Label]]:
    tasks: Tasks = {}
    labels = []
    for task in sorted(folder.glob("case-*")):
        children = tasks[task.name] = {ORIGINAL: task / ORIGINAL}
        for child in sorted([*task.glob("non-plagiarized/*/"), *task.glob("plagiarized/*/*/")]):
            parts = child.relative_to(task).parts
            children[name := "-".join(parts)] = child
            level = parts[1] if parts[0] == "plagiarized" else INDEPENDENT
            labels.append(Label(task.name, frozenset((ORIGINAL, name)), level))
    return tasks, labels


def compared(children: dict[str, Path]) -> Comparison:
    submissions = {name: on_disk(path) for name, path in children.items()}
    return Comparison(read_all(submissions, click.echo), installed_tokenisers())


def own_scores(tasks: Tasks) -> Scores:
    return {
        (task, frozenset(pair[:2])): pair.similarity
        for task, children in tasks.items()
        for pair in compared(children).pairs()
    }


def area(copied: Sequence[float], independent: Sequence[float]) -> float:
    """The chance that a copy outscores independent work. A tie counts half."""
    return float(np.sign(np.subtract.outer(copied, independent)).mean() + 1) / 2


def areas(scores: Scores, labels: Iterable[Label], levels: Sequence[str]) -> list[float]:
    """The mean over tasks for each level and for all, and then for all with the tasks pooled."""
    by_task: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for task, pair, level in labels:
        for group in (task, ""):
            for column in (level,) if level == INDEPENDENT else (level, ""):
                by_task[group][column].append(scores.get((task, pair), 0))
    pooled = by_task.pop("")
    return [
        mean(
            area(it[level], it[INDEPENDENT])
            for it in by_task.values()
            if it[level] and it[INDEPENDENT]
        )
        for level in (*levels, "")
    ] + [area(pooled[""], pooled[INDEPENDENT])]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("others", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--tuning", is_flag=True, help="Use the two tasks that parameters are chosen on.")
def main(folder: Path, others: tuple[Path, ...], tuning: bool) -> None:
    """Score the data set in FOLDER. Each of OTHERS is a CSV of task, a, b and similarity."""
    tasks, labels = (read_labelled if (folder / "labels.csv").exists() else read_ir_plag)(folder)
    tasks = {name: each for name, each in tasks.items() if (name in TUNING_TASKS) == tuning}
    if not (labels := [label for label in labels if label.task in tasks]):
        raise click.UsageError(f"{folder} has neither IR-Plag's case folders nor a labels.csv.")
    tools = {"Gradeline": own_scores(tasks)} | {
        path.stem: {
            (row["task"], frozenset((row["a"], row["b"]))): float(row["similarity"])
            for row in rows_of(path)
        }
        for path in others
    }
    levels = sorted({label.level for label in labels} - {INDEPENDENT})
    click.echo(f"| Tool | {' | '.join(levels)} | All | Pooled |\n{'|---' * (len(levels) + 3)}|")
    for tool, scores in tools.items():
        click.echo(
            f"| {tool} | {' | '.join(f'{it:.3f}' for it in areas(scores, labels, levels))} |"
        )


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.similarity.accuracy")
