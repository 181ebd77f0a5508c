"""`gradeline restore`: a backup into an empty database."""

from pathlib import Path

import click

from .server_options import data_option, explained_errors


@click.command("restore", short_help="Bring a backup back.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def command(file: Path, data: Path | None) -> None:
    """Bring the backup FILE back, into a new data folder or an empty database.

    To move from SQLite to PostgreSQL, or back, restore with GRADELINE_DATABASE_URL changed.
    """
    from gradeline_server.backups import restore
    from gradeline_server.settings import Settings

    with explained_errors():
        submissions = restore(Settings.load(data), file)
    click.echo(f"Restored {file} (submissions: {submissions}). Start the server now.")
