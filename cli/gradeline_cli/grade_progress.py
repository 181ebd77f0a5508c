"""What `grade` shows on standard error while it works."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from gradeline_feedback import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def set_up_printer() -> Callable[[str], None]:
    """Prints each message once, though every job may report the same piece of set-up."""
    return cache(say)


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[str], None]]:
    """Gives a function that counts one submission as done, and prints its line, if it has one."""
    if not sys.stderr.isatty():
        yield _print
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (MofNCompleteColumn(), TimeRemainingColumn()) if total > 1 else ()
    with Progress(
        "Grading",
        BarColumn(),
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=total if total > 1 else None)

        def advance(line: str) -> None:
            bar.advance(task)
            if line and sys.stdout.isatty():
                bar.stop()
                _print(line)
                bar.start()
            else:
                _print(line)

        yield advance


def _print(line: str) -> None:
    if line:
        print(line, flush=True)
