"""`gradeline doctor`: checks this host, and prints the fix for each failure."""

import textwrap
from pathlib import Path

import click

from .server_options import data_option, explained_errors


@click.command("doctor", short_help="Check this host, and print the fix for each failure.")
@data_option
def command(data: Path | None) -> None:
    """Check the database, queue, disk, sandbox, limits and toolchains.

    Run it as the server's user, with the server's settings. It installs missing toolchains, and
    exits with 1 if a check fails.
    """
    from gradeline_server.operations.checks import checks
    from gradeline_server.settings import Settings

    failed = 0
    with explained_errors():
        for check in checks(Settings.load(data), lambda line: click.echo(line, err=True)):
            mark = click.style("ok  ", "green") if check.ok else click.style("FAIL", "red")
            click.echo(f"{mark}  {check.name}: {check.detail}")
            if check.fix:
                advice = f"{'Note' if check.ok else 'Fix'}: {check.fix}"
                click.echo(textwrap.indent(advice, " " * 6))
            failed += not check.ok
    if failed:
        raise click.ClickException(f"{failed} of the checks failed.")
