"""`gradeline demo`: the whole server on this machine alone, with a sample course."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .server_options import explained_errors, port_option

if TYPE_CHECKING:
    from gradeline_server.database import Database

WORKERS = 1
"""Enough for one person, and the quickest to warm."""


@click.command("demo", short_help="Try Gradeline, with a sample course.")
@port_option
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the demo keeps its data.  [default: ~/.local/share/gradeline/demo]",
)
@click.option("--no-class", is_flag=True, help="Leave out the made-up class and its past work.")
def command(port: int, data: Path | None, no_class: bool) -> None:
    """Run the whole server for this machine alone, with a sample course, until Ctrl-C.

    One click enters as `student`, `ta` or `instructor`. Delete the data folder to start afresh.
    """
    from gradeline_server.database import Database
    from gradeline_server.demo import default_data_dir
    from gradeline_server.demo.services import add_examples_with_plugins, set_up, wait_until_warm
    from gradeline_server.refusal import Refusal
    from gradeline_server.settings import Settings
    from gradeline_server.supervisor import serve

    with explained_errors():
        # Not `Settings.load`: no variable may point the demo at a real database.
        settings = Settings(data_dir=data or default_data_dir(), demo=True)
        with settings.exclusive_use(), closing(Database(settings)) as database:
            ahead = set_up(database)

        def announce(url: str) -> None:
            click.echo("Getting the grader ready. The first time, it fetches its tools.", err=True)
            with closing(Database(settings)) as database:
                failures = wait_until_warm(database, ahead, WORKERS)
                _tell(url, failures)
                click.echo(f"Its data is in {settings.data_dir}. Ctrl-C stops it.")
                try:
                    add_examples_with_plugins(database)
                except Refusal as refusal:
                    click.echo(f"An example is left out. {refusal}", err=True)
                if not (failures or no_class):
                    _add_term(database)

        serve(settings, "127.0.0.1", port, WORKERS, announce)


def _add_term(database: "Database") -> None:
    from gradeline_server.demo.term import add_term
    from gradeline_server.refusal import Refusal

    try:
        add_term(database)
    except Refusal as refusal:
        click.echo(f"The class's past work is incomplete. {refusal}", err=True)


def _tell(url: str, failures: dict[str, str]) -> None:
    for title, why in failures.items():
        click.echo(f"“{title}” could not be prepared: {why}", err=True)
    if failures:
        click.echo(f"Gradeline's demo runs at {url} but can't grade {', '.join(failures)}.")
    else:
        click.echo(f"Gradeline's demo is ready at {url}")
