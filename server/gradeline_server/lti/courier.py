"""Keeps rosters coming in and grades going out, for as long as a web process runs."""

import logging
import threading
import time
from collections.abc import Callable

from ..database import Database
from .passback import pass_back
from .syncing import sync_due

log = logging.getLogger(__name__)

POLL_SECONDS = 5


def start_lms_courier(database: Database) -> None:
    def run(errand: Callable[[Database], None]) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            try:
                errand(database)
            except Exception as error:
                log.warning("The exchange with LMSs is held up: %r", error)

    for errand in (sync_due, pass_back):
        threading.Thread(target=run, args=[errand], name=errand.__name__, daemon=True).start()
