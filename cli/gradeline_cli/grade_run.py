"""One run of `gradeline grade`, from its arguments to its exit status."""

import signal
from collections.abc import Callable
from pathlib import Path

from gradeline_pipeline import (
    Assignment,
    InvalidAssignment,
    Policy,
    RejectedUpload,
    read_assignment,
    read_path,
    unpack_assignment,
)
from gradeline_sdk import GraderError

from .grade_batch import Batch
from .grade_jobs import default_jobs, grading
from .grade_output import Output
from .grade_progress import progress_bar, say, set_up_printer

ALL_GRADED, NOT_ALL_GRADED, WRONG_CALL = 0, 1, 2
INTERRUPTED = 128 + signal.SIGINT


def run(
    folder: Path,
    batch_for: Callable[[Assignment], Batch],
    policy: Policy,
    *,
    as_json: bool,
    staff: bool,
    jobs: int | None,
) -> int:
    """Returns the exit status."""
    batch = batch_for(read_folder(folder))
    output, count = Output(batch, as_json, staff), len(batch.given)
    try:
        with grading(batch, jobs or default_jobs(count), set_up_printer(), policy) as results:
            with progress_bar(count) as advance:
                for result in results:
                    advance(output.add(result))
            output.finish()
    except KeyboardInterrupt:
        say(f"\nStopped after {output.done} of {count}.{batch.to_resume}")
        return INTERRUPTED
    return ALL_GRADED if output.all_graded else NOT_ALL_GRADED


def exit_status(folder: Path, work: Callable[[], int]) -> int:
    """That of some work on an assignment, or else of what stopped it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return work()
    except InvalidAssignment as error:
        say(f"Error: {folder} is not a valid assignment.\n{error}")
        return WRONG_CALL
    except GraderError as error:
        # No sandbox could be set up. The message is the fix.
        say(f"Error: {error}")
        return NOT_ALL_GRADED
    except KeyboardInterrupt:
        say("")
        return INTERRUPTED


def read_folder(path: Path) -> Assignment:
    # Shell completion makes it easy to name the settings in place of their folder.
    folder = path.parent if path.name == "assignment.toml" else path
    try:
        return read_assignment(unpack_assignment(read_path(folder)))
    except RejectedUpload as error:
        raise InvalidAssignment(str(error)) from None
