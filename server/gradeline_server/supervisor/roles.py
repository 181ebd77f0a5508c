"""What runs in each child: the web server, a worker or the terminals."""

import gc
import logging
import os
import signal
import socket
import sys
import threading
from functools import partial
from typing import Any

from ..database import Database
from ..interpreter import settle
from ..settings import Settings
from .children import die_with

log = logging.getLogger(__name__)

WEB_THREADS = 24
MAX_WEB_PROCESSES = 8


def cores() -> int:
    return len(os.sched_getaffinity(0))


def run_web(settings: Settings, fds: str) -> None:
    """`fds` are those of the port and of the channel to the terminals."""
    from gunicorn.app.base import BaseApplication

    from ..app import create_app
    from ..discovery import functions_named
    from ..exams.collecting import start_collector
    from ..lti.courier import start_lms_courier
    from ..mail.courier import start_courier
    from ..summaries.sending import start_summariser
    from ..terminals.handover import Handover
    from ..web.features import discover

    socket_fd, channel_fd = fds.split(",")
    master_pid = os.getpid()
    options = {
        "bind": f"fd://{socket_fd}",
        "worker_class": "gthread",
        "workers": min(max(2, cores() // 2), MAX_WEB_PROCESSES),
        "threads": WEB_THREADS,
        "keepalive": 30,
        "graceful_timeout": 5,
        "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
        "control_socket_disable": True,
        "loglevel": "warning",
        "on_starting": lambda _master: _adopt_gunicorn_log(),
        "post_fork": lambda _master, _worker: _stand_alone(master_pid),
    }

    class Web(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            app = create_app(settings)
            database = app.extensions["gradeline"].database
            for seal_stored in functions_named("sealing", "seal_stored"):
                seal_stored(database)
            start_courier(database)
            start_lms_courier(database)
            start_collector(database)
            start_summariser(app)
            return Handover(app, _channel(channel_fd)) if settings.terminals else app

    # A thread that has the database's write lock gets the interpreter back sooner.
    sys.setswitchinterval(0.001)
    discover(demo=settings.demo)  # Imported once, here, and shared by the processes.
    settle()
    Web().run()


def run_worker(settings: Settings, name: str) -> None:
    from gradeline_pipeline import Grader

    from ..jobs.grading import Grading
    from ..jobs.kinds import feature_handlers
    from ..jobs.worker import Worker
    from ..plugins.policy import current_policy
    from ..submissions.services import GRADE

    database = Database(settings)
    gc.freeze()
    # The demo's log is quiet, but its user is waiting for these tools.
    progress = partial(print, file=sys.stderr) if settings.demo else log.info
    with Grader(progress=progress, policy=lambda: current_policy(database)) as grader:
        grading = Grading(database, grader)
        handlers = {GRADE: grading, **feature_handlers(database, grader)}
        worker = Worker(database, settings, name, handlers)
        # The interrupted thread may hold a lock that stopping needs.
        signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=worker.stop).start())
        threading.Thread(
            target=grading.keep_prepared,
            args=[worker.stopping, worker.pulse.report_prepared],
            name="preparer",
            daemon=True,
        ).start()
        worker.run()


def run_terminals(settings: Settings, channel_fd: str) -> None:
    # Compilers and programs inherit this, which leaves the other cores to grading and pages.
    allowed = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, allowed[-max(1, len(allowed) // 2) :])

    from ..terminals.service import serve_terminals

    serve_terminals(settings, _channel(channel_fd))


def _stand_alone(master_pid: int) -> None:
    """Linux may share the cores out evenly among sessions, and every sandbox is one."""
    die_with(master_pid)
    os.setsid()


def _channel(fd: str) -> socket.socket:
    channel = socket.socket(fileno=int(fd))
    channel.setblocking(False)
    return channel


def _adopt_gunicorn_log() -> None:
    gunicorn_log = logging.getLogger("gunicorn.error")
    gunicorn_log.handlers.clear()
    gunicorn_log.propagate = True
