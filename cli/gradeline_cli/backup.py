"""`gradeline backup`: everything, in one file."""

from pathlib import Path

import click

from .server_options import data_option, explained_errors


@click.command("backup", short_help="Copy all of a server's data into one file.")
@click.argument("file", type=click.Path(path_type=Path))
@data_option
def command(file: Path, data: Path | None) -> None:
    """Copy all of a server's data into FILE. The server may be running.

    If FILE is a folder, the backup goes into it, named by the time.
    """
    from gradeline_server.backups import back_up
    from gradeline_server.settings import Settings

    with explained_errors():
        path, submissions = back_up(Settings.load(data), file)
    size_mb = path.stat().st_size / 2**20
    click.echo(f"Saved {path} ({size_mb:.1f} MB; submissions: {submissions}).")
