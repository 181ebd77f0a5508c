"""Grades submissions side by side, each job with a grader of its own."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from threading import Timer

from gradeline_pipeline import Assignment, Grader, Policy, RejectedUpload
from gradeline_sdk import GraderError, Result

from .grade_batch import Batch

PATIENCE_SECONDS = 2
CORES_PER_JOB = 2
"""A job runs its steps side by side, and starts the next submission's processes meanwhile."""
SUBMISSIONS_PER_JOB = 8
"""With fewer, warming up another job takes longer than it saves."""


def default_jobs(submissions: int) -> int:
    cores = len(os.sched_getaffinity(0))
    return max(1, min(cores // CORES_PER_JOB, submissions // SUBMISSIONS_PER_JOB))


@contextmanager
def grading(
    batch: Batch, jobs: int, progress: Callable[[str], None], policy: Policy | None = None
) -> Iterator[Iterator[Result]]:
    """Starts at once, and gives the results in the batch's order, each as soon as it can."""
    count = len(batch.given)
    jobs = min(jobs, count)
    idle: SimpleQueue[Grader] = SimpleQueue()
    with ExitStack() as stack:
        for _ in range(jobs):
            grader = stack.enter_context(Grader(progress, policy))
            _prepare(grader, batch.assignment, progress)
            idle.put(grader)

        def grade(index: int) -> Result:
            grader = idle.get()
            try:
                return _grade(grader, batch, index, index + jobs < count)
            finally:
                idle.put(grader)

        # Imported only now that the warm processes are on their way.
        from multiprocessing.pool import ThreadPool

        # Leaving this pool drops its queue and waits for no thread, so Ctrl-C is prompt.
        yield stack.enter_context(ThreadPool(jobs)).imap(grade, range(count))


def _prepare(grader: Grader, assignment: Assignment, progress: Callable[[str], None]) -> None:
    notice = Timer(PATIENCE_SECONDS, progress, ["Preparing the tools. Later runs reuse them."])
    notice.start()
    try:
        # Grading meets the same fault, and gives it as each submission's result.
        with suppress(GraderError):
            grader.prepare(assignment)
    finally:
        notice.cancel()


def _grade(grader: Grader, batch: Batch, index: int, more_follow: bool) -> Result:
    assignment = batch.assignment
    try:
        files = batch.files(index)
    except RejectedUpload as rejection:
        return Result(
            status="rejected",
            message=str(rejection),
            title=assignment.title,
            max_score=assignment.max_score,
        )
    return batch.result(files, lambda: grader.grade(assignment, files, replenish=more_follow))
