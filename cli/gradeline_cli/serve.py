"""`gradeline serve`: the web server, the queue and the workers."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from .server_options import data_option, explained_errors, port_option


@click.command("serve", short_help="Run the server, with its queue and workers.")
@data_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@port_option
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
            place = "GRADELINE_DATABASE_URL" if settings.database_url else settings.data_dir
            lines = [f"Gradeline is running at {url} (data: {place})"]
            if not has_administrator:
                program = "gradeline" if shutil.which("gradeline") else sys.argv[0]
                words = [program, "user", "add", "NAME", "--admin"]
                if settings.data_dir != Settings().data_dir:
                    words += ["--data", str(settings.data_dir)]
                where = ", with that variable set" if settings.database_url else ""
                lines.append(f"To make the first administrator, run in another terminal{where}:")
                lines.append(f"  {shlex.join(words)}")
            click.echo("\n".join(lines))

        serve(settings, host, port, workers, announce)
