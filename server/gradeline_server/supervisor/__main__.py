"""The start of a child of the supervisor: ROLE ARGUMENT, with its settings on standard input."""

import logging
import sys

from pydantic import TypeAdapter

from ..errors import SetupError, StorageError
from ..logs import configure_logs
from ..settings import Settings
from .roles import run_terminals, run_web, run_worker


def main(role: str, argument: str) -> None:
    settings = TypeAdapter(Settings).validate_json(sys.stdin.buffer.read())
    configure_logs(settings, role)
    try:
        {"web": run_web, "worker": run_worker, "terminals": run_terminals}[role](settings, argument)
    except Exception as error:
        is_explained = isinstance(error, SetupError | StorageError)
        logging.getLogger(__package__).error("%s", error, exc_info=not is_explained)
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
