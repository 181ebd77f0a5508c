"""`gradeline user`: accounts from the server's own terminal."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .server_options import data_option

if TYPE_CHECKING:
    from gradeline_server.database import Database

password_option = click.option(
    "--password-stdin",
    is_flag=True,
    help="Read the password from standard input. Without this, a temporary one is printed.",
)


@click.group("user", short_help="Add users and reset passwords.")
def command() -> None:
    """Add users and reset passwords. The server may be running."""


@command.command()
@click.argument("username", metavar="NAME")
@click.option("--admin", is_flag=True, help="Make them an administrator.")
@click.option("--full-name", default="", help="What pages call them.  [default: NAME]")
@password_option
@data_option
def add(
    username: str, admin: bool, full_name: str, password_stdin: bool, data: Path | None
) -> None:
    """Add a user who signs in as NAME."""
    from gradeline_server.accounts.services import add_user

    from .server_data import opened

    with opened(data, create=True) as database:
        password_hash, note = _new_password(database, username, password_stdin)
        with database.write() as session:
            user = add_user(
                session,
                username,
                full_name,
                password_hash=password_hash,
                is_admin=admin,
                must_change_password=not password_stdin,
                actor_id=None,
            )
    click.echo(f"Added the {'administrator' if admin else 'user'} {user.username}.{note}")


@command.command()
@click.argument("username", metavar="NAME")
@password_option
@data_option
def password(username: str, password_stdin: bool, data: Path | None) -> None:
    """Reset NAME's password, sign them out, and revoke their API tokens."""
    from gradeline_server.accounts.services import require_user, set_password

    from .server_data import opened

    with opened(data) as database:
        password_hash, note = _new_password(database, username, password_stdin)
        with database.write() as session:
            user = require_user(session, username)
            set_password(
                session, user.id, password_hash, actor_id=None, must_change=not password_stdin
            )
    click.echo(f"Reset the password of {user.username}.{note}")


def _new_password(database: "Database", username: str, from_stdin: bool) -> tuple[str, str]:
    """Its hash, and what to tell the operator."""
    from gradeline_server.accounts.passwords import hash_password, random_password
    from gradeline_server.accounts.policy import account_policy

    if from_stdin:
        chosen = sys.stdin.readline().rstrip("\r\n")
        with database.read() as session:
            account_policy(session).check_password(chosen, username)
        return hash_password(chosen), ""
    chosen = random_password()
    return hash_password(chosen), f"\nTheir password, which is shown only this once: {chosen}"
