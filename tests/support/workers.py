"""A worker inside the test's own process."""

import threading
from contextlib import contextmanager

from gradeline_server.jobs.grading import Grading
from gradeline_server.jobs.kinds import feature_handlers
from gradeline_server.jobs.worker import Worker
from gradeline_server.submissions.services import GRADE


@contextmanager
def working(database, settings, grader, name="worker", without=()):
    handlers = {GRADE: Grading(database, grader), **feature_handlers(database, grader)}
    handlers = {kind: handler for kind, handler in handlers.items() if kind not in without}
    worker = Worker(database, settings, name, handlers)
    thread = threading.Thread(target=worker.run, daemon=True)
    thread.start()
    try:
        yield worker
    finally:
        worker.stop()
        thread.join()
