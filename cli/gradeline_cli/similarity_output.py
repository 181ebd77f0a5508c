"""Runs the comparison of `similarity`, and prints its pairs and clusters."""

import io
import json
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

import click
from gradeline_feedback import printable
from gradeline_pipeline import installed_tokenisers
from gradeline_sdk import Files
from gradeline_similarity import CAUTION, CLUSTERED_FROM, LISTED_FROM, Pair, clusters_of, percent
from gradeline_similarity.comparison import Comparison

from .grade_progress import say
from .similarity_html import write_report
from .similarity_input import Submissions, read_all


def report(
    submissions: Submissions,
    apart: Iterable[Collection[str]],
    base: Files,
    every_pair: bool,
    as_json: bool,
    html_folder: Path | None,
) -> None:
    """No pair is reported within a group of `apart`, such as a team or an earlier term."""
    if len(submissions) < 2:
        raise click.UsageError(
            f"Comparing takes two submissions, and there {'is 1' if submissions else 'are none'}. "
            "Give the folder that holds one folder, archive or file for each student."
        )
    comparison = Comparison(read_all(submissions, say), installed_tokenisers(), base)
    for group in apart:
        comparison.leave_out(group)
    for name, note in comparison.notes.items():
        say(f"{name}: {note}")
    if len(comparison.names) < 2:
        raise click.ClickException("Fewer than two submissions could be read.")
    if html_folder:
        say(f"Wrote {write_report(html_folder, comparison)}")
    pairs = comparison.pairs() if every_pair else comparison.closest()
    if as_json:
        sys.stdout.writelines(f"{json.dumps(pair._asdict())}\n" for pair in pairs)
    else:
        _print(comparison, list(pairs))


def _print(comparison: Comparison, pairs: list[Pair]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    print(f"Compared {len(comparison.names):,} submissions.\n")
    if not pairs:
        print(f"No pair reaches {percent(LISTED_FROM)}. To list every pair, add --all.")
        return
    shown = {name: printable(name).replace("\n", " ") for name in comparison.names}
    width = max(len(shown[pair.a]) for pair in pairs)
    print("Similarity  Pair")
    for pair in pairs:
        print(f"{percent(pair.similarity):>10}  {shown[pair.a]:{width}}  {shown[pair.b]}")
    if clusters := clusters_of(comparison.pairs(CLUSTERED_FROM)):
        print(f"\nClusters, linked by pairs of {percent(CLUSTERED_FROM)} or more")
    for number, cluster in enumerate(clusters, 1):
        print(f"{number:>10}  {', '.join(shown[name] for name in cluster)}")
    print(f"\n{CAUTION}")
