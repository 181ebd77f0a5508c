"""Opens the data that a server or a demo has made, for commands that change it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from gradeline_server.database import Database
from gradeline_server.demo import default_data_dir
from gradeline_server.operations.data import has_database
from gradeline_server.refusal import Refusal
from gradeline_server.settings import Settings

from .server_options import explained_errors


@contextmanager
def opened(data: Path | None, *, create: bool = False) -> Iterator[Database]:
    """With no folder named and no server's data, it takes the demo's."""
    with explained_errors():
        settings = Settings.load(data)
        if not create and not has_database(settings):
            demo = Settings(data_dir=default_data_dir())
            if settings.data_dir != Settings().data_dir or not has_database(demo):
                raise click.ClickException(
                    f"{settings.data_dir} holds no Gradeline data. Name its folder with --data."
                )
            click.echo(f"Using the demo's data, in {demo.data_dir}.", err=True)
            settings = demo
        with closing(Database(settings)) as database:
            try:
                yield database
            except Refusal as refusal:
                raise click.ClickException(str(refusal)) from None
