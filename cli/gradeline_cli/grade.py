"""`gradeline grade`: grades submissions on this machine, with no server."""

import sys
from pathlib import Path

import click


@click.command("grade", short_help="Grade submissions on this machine, with no server.")
@click.argument("assignment", type=click.Path(exists=True, path_type=Path))
@click.argument(
    "submissions",
    metavar="SUBMISSION...",
    nargs=-1,
    required=True,
    # One student's unreadable file is that student's rejection, and must not stop the class.
    type=click.Path(exists=True, readable=False),
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON per submission.")
@click.option(
    "--view",
    type=click.Choice(["staff", "student"]),
    default="staff",
    show_default=True,
    help="Whose report to show. A student's leaves out what the assignment hides.",
)
@click.option(
    "--html",
    "html_folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write each report into DIR as one HTML file, with an index if there are several.",
)
@click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(min=1),
    help="How many to grade at once.  [default: by the number of cores]",
)
def command(
    assignment: Path,
    submissions: tuple[str, ...],
    as_json: bool,
    view: str,
    html_folder: Path | None,
    jobs: int | None,
) -> None:
    """Grade each SUBMISSION (a folder, an archive or a file) by ASSIGNMENT (a folder or a zip).

    One submission gets its full report, and several get a table of scores.

    The exit status is 0 if all were graded, 1 if any was not, and 2 for a wrong call or an invalid
    assignment.
    """
    from .grade_output import Output
    from .grade_run import run

    output = Output(submissions, as_json, view == "staff", html_folder)
    sys.exit(run(assignment, submissions, output, jobs))
