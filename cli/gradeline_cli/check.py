"""`gradeline check`: finds out whether an assignment is sound."""

import sys
from pathlib import Path

import click

from .grade_options import network_option


@click.command("check", short_help="Prove an assignment sound before students meet it.")
@click.argument("assignment", type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the findings as one line of JSON.")
@click.option(
    "--runs",
    metavar="N",
    type=click.IntRange(1, 100),
    help="How often to repeat the tests, and how often to shuffle them.  [default: 5]",
)
@network_option
def command(
    assignment: Path, as_json: bool, runs: int | None, network_hosts: tuple[str, ...]
) -> None:
    """Check ASSIGNMENT (a folder or a zip) by grading its model solution and its starter.

    The exit status is 0 if it is sound, with or without remarks, 1 if it is not, and 2 for a wrong
    call or an invalid assignment.
    """
    from .check_output import run
    from .grade_run import exit_status

    sys.exit(exit_status(assignment, lambda: run(assignment, as_json, runs, network_hosts)))
