"""`gradeline serve`: the web server, the queue and the workers."""

import shlex
from pathlib import Path

import click

from .server_options import data_option, explained_errors


@click.command("serve", short_help="Run the server, with its queue and workers.")
@data_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--workers",
    type=click.IntRange(0, 256),
    help="Graders on this host; 0 leaves grading to other hosts.  [default: one for each core]",
)
def command(data: Path | None, host: str, port: int, workers: int | None) -> None:
    """Run the server, with its queue and workers, until Ctrl-C.

    It needs no set-up. GRADELINE_DATABASE_URL and GRADELINE_REDIS_URL choose PostgreSQL and an
    outside Redis in place of SQLite and a private Valkey.
    """
    from gradeline_server.settings import Settings
    from gradeline_server.supervisor import check_real_data, serve

    with explained_errors():
        settings = Settings.load(data)
        has_administrator = check_real_data(settings)

        def announce(url: str) -> None:
            lines = [f"Gradeline is running at {url}", f"Its data is in {settings.data_dir}"]
            if settings.database_url:
                lines[1] = "Its data is in the database that GRADELINE_DATABASE_URL names."
            if not has_administrator:
                where = f" --data {shlex.quote(str(settings.data_dir))}" if data else ""
                lines.append("To make the first administrator, run this in another terminal:")
                lines.append(f"  gradeline user add NAME --admin{where}")
            click.echo("\n".join(lines))

        serve(settings, host, port, workers, announce)
