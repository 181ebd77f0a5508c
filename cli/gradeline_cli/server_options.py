"""What the commands that work on a server's data share. It imports only click, for --help."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The data folder.  [default: $GRADELINE_DATA, or ~/.local/share/gradeline/server]",
)
port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)


@contextmanager
def explained_errors() -> Iterator[None]:
    """Ends the command with a message, and no traceback, at a fault of the installation."""
    from gradeline_server.errors import SetupError, StorageError, StorageFull

    try:
        yield
    except SetupError as error:
        raise click.ClickException(str(error)) from error
    except PermissionError as error:
        denied = f"The user that this runs as has no access to {error.filename}."
        raise click.ClickException(f"{denied} Choose another place, or grant it.") from error
    except StorageFull as error:
        raise click.ClickException("The disk is full. Make room, then try again.") from error
    except StorageError as error:
        cause = getattr(error.__cause__, "orig", error.__cause__) or "it is busy"
        raise click.ClickException(f"The database can't be used: {cause}") from error
