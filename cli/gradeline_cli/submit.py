"""`gradeline submit`: sends work to a server. It runs on any system, as it needs no sandbox."""

from pathlib import Path

import click


@click.command("submit", short_help="Send your work to a server, and print its report.")
@click.argument("address", metavar="ADDRESS")
@click.argument(
    "work", metavar="[FOLDER]", default=".", type=click.Path(exists=True, path_type=Path)
)
@click.option("--yes", "-y", is_flag=True, help="Don't ask first, whatever it costs.")
@click.option("--no-credit", is_flag=True, help="After the close: only get the feedback.")
@click.option("--wait/--no-wait", default=True, help="Wait for the report.", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--allow-http", is_flag=True, help="Send the token unencrypted, for others to overhear."
)
def command(
    address: str,
    work: Path,
    yes: bool,
    no_credit: bool,
    wait: bool,
    as_json: bool,
    allow_http: bool,
) -> None:
    """Send FOLDER, or one file, to the assignment whose page is at ADDRESS.

    FOLDER is the current one by default. Version control's files and build output are left out.

    It asks once for a token, which you make on your account's page, and offers to keep it.
    GRADELINE_TOKEN takes the place of that.
    """
    from . import submit_steps as steps
    from .submit_client import read_address
    from .submit_tokens import signed_in

    origin, assignment_id = read_address(address, allow_http=allow_http)
    server = signed_in(origin)
    assignment = server.get(f"/api/assignments/{assignment_id}")
    upload = steps.pack(work, assignment)
    steps.agree(server.get(f"/api/assignments/{assignment_id}/cost"), yes=yes, no_credit=no_credit)
    submission_id = steps.send(server, assignment_id, upload, no_credit=no_credit)
    if wait and not steps.show_report(server, assignment, submission_id, as_json=as_json):
        raise SystemExit(1)
