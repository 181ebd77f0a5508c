"""`gradeline user`: accounts from the server's own terminal."""

import sys
from pathlib import Path

import click

from .server_options import data_option

password_option = click.option(
    "--password-stdin",
    is_flag=True,
    help="Read the password from standard input. Without this, a random one is printed.",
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
        password_hash, note = _new_password(password_stdin)
        with database.write() as session:
            user = add_user(
                session,
                username,
                full_name,
                password_hash=password_hash,
                is_admin=admin,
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
        password_hash, note = _new_password(password_stdin)
        with database.write() as session:
            user = require_user(session, username)
            set_password(session, user.id, password_hash, actor_id=None)
    click.echo(f"Reset the password of {user.username}.{note}")


def _new_password(from_stdin: bool) -> tuple[str, str]:
    """Its hash, and what to tell the operator."""
    from gradeline_server.accounts.passwords import hash_password, random_password

    if from_stdin:
        return hash_password(sys.stdin.readline().rstrip("\r\n")), ""
    chosen = random_password()
    return hash_password(chosen), f"\nTheir password, which is shown only this once: {chosen}"
