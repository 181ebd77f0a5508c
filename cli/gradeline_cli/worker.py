"""`gradeline worker`: grading on another host."""

import click

from .server_options import explained_errors


@click.command("worker", short_help="Grade for a server on another host.")
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    help="Graders on this host.  [default: one for each core]",
)
def command(workers: int | None) -> None:
    """Grade for a server on another host, until Ctrl-C.

    It needs only GRADELINE_DATABASE_URL and GRADELINE_REDIS_URL, the same as the server's.
    """
    from gradeline_server.settings import Settings
    from gradeline_server.supervisor import work

    with explained_errors():
        work(Settings.load(), workers)
