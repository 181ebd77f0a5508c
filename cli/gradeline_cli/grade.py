"""`gradeline grade`: grades submissions on this machine, with no server."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .grade_options import network_option

if TYPE_CHECKING:
    from gradeline_pipeline import Assignment


@click.command("grade", short_help="Grade submissions on this machine, with no server.")
@click.argument("assignment", type=click.Path(exists=True, path_type=Path))
@click.argument(
    "submissions",
    metavar="[SUBMISSION]...",
    nargs=-1,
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
@click.option(
    "--from-lms",
    "download",
    metavar="ZIP",
    type=click.Path(exists=True, path_type=Path),
    help="Grade a class's download from Canvas, Moodle, Blackboard, Brightspace or Gradescope.",
)
@click.option(
    "--gradebook",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="With --from-lms: fill in a copy of the LMS's gradebook, as NAME-graded.EXT.",
)
@click.option(
    "--column",
    metavar="HEADING",
    help="The gradebook's column to fill.  [default: the assignment's title]",
)
@network_option
@click.option(
    "--shell",
    "shell_step",
    metavar="STEP",
    help="Open a shell in the sandbox of this step, given by its number or name.",
)
def command(
    assignment: Path,
    submissions: tuple[str, ...],
    as_json: bool,
    view: str,
    html_folder: Path | None,
    jobs: int | None,
    download: Path | None,
    gradebook: Path | None,
    column: str | None,
    network_hosts: tuple[str, ...],
    shell_step: str | None,
) -> None:
    """Grade each SUBMISSION (a folder, an archive or a file) by ASSIGNMENT (a folder or a zip).

    One submission gets its full report, and several get a table of scores.

    The exit status is 0 if all were graded, 1 if any was not, and 2 for a wrong call or an invalid
    assignment.

    A replay bundle from the server stands for both ASSIGNMENT and SUBMISSION. The exit status is
    then 0 if the verdicts match the recorded ones, and 1 if not.
    """
    if submissions and download:
        raise click.UsageError("Give either a SUBMISSION or --from-lms.")
    if shell_step and (download or submissions[1:] or as_json or html_folder):
        raise click.UsageError("--shell takes one submission or a bundle, and writes no report.")
    if (gradebook and not download) or (column and not gradebook):
        raise click.UsageError("--gradebook needs --from-lms, and --column needs --gradebook.")

    from gradeline_pipeline import Policy

    from .grade_batch import Batch, Paths
    from .grade_run import exit_status, run

    def batch_for(assignment: "Assignment") -> Batch:
        if not download:
            return Paths(assignment, submissions, html_folder)
        from .grade_class import WholeClass

        return WholeClass(assignment, download, html_folder, gradebook, column)

    policy, staff = Policy(network_hosts=network_hosts), view == "staff"

    def work() -> int:
        if (submissions or download) and not shell_step:
            return run(assignment, batch_for, policy, as_json=as_json, staff=staff, jobs=jobs)
        from .grade_replay import open_shell, replay

        if shell_step:
            return open_shell(assignment, submissions, shell_step, policy)
        return replay(assignment, html_folder, policy, as_json=as_json, staff=staff)

    sys.exit(exit_status(assignment, work))
