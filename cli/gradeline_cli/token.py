"""`gradeline token`: a new API token for a user."""

from pathlib import Path

import click

from .server_options import data_option


@click.command("token", short_help="Print a new API token for a user.")
@click.argument("username", metavar="USER")
@data_option
def command(username: str, data: Path | None) -> None:
    """Print a new API token for USER, who can revoke it on their account's page."""
    from gradeline_server.accounts.credentials import add_token
    from gradeline_server.accounts.services import require_user

    from .server_data import opened

    with opened(data) as database, database.write() as session:
        secret = add_token(session, require_user(session, username).id, "Made on the command line")
    click.echo(secret)
