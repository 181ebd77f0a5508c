"""Wakes an idle worker through RQ. The queue itself is in the database.

An RQ job only means "claim the next", so nothing is lost with Redis: workers also look at the
database every second. Nothing that is read from Redis is ever called or unpickled.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..errors import SetupError

if TYPE_CHECKING:
    import rq

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5
MAX_UNHEARD_RINGS = 4
"""Few are needed, because a worker that leaves jobs waiting rings for the next worker."""


class Doorbell:
    def __init__(self, redis_url: str) -> None:
        if redis_url and not _is_redis_url(redis_url):
            raise SetupError("GRADELINE_REDIS_URL must look like redis://:PASSWORD@HOST:6379/0.")
        self.redis_url = redis_url
        self._pressed = threading.Event()
        self._is_closed = False
        self._sender: threading.Thread | None = None
        self._starting = threading.Lock()
        self._is_working = True

    @cached_property
    def queue(self) -> "rq.Queue":
        import redis
        import rq
        from redis.backoff import NoBackoff
        from redis.retry import Retry
        from rq.serializers import JSONSerializer

        connection = redis.Redis.from_url(
            self.redis_url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 1),
        )
        return rq.Queue("gradeline", connection=connection, serializer=JSONSerializer)

    def ring(self) -> None:
        """Returns at once, whatever state Redis is in."""
        if not self.redis_url:
            return
        self._pressed.set()
        with self._starting:
            if self._sender is None or not self._sender.is_alive():
                self._sender = threading.Thread(target=self._send, name="doorbell", daemon=True)
                self._sender.start()

    def listen(self, on_ring: Callable[[], None]) -> None:
        """Waits a few seconds for one ring, which no other listener then hears."""
        from rq.exceptions import DequeueTimeout

        queue = self.queue
        try:
            with suppress(DequeueTimeout):
                if heard := queue.dequeue_any(
                    [queue], TIMEOUT_SECONDS - 2, queue.connection, serializer=queue.serializer
                ):
                    on_ring()
                    queue.connection.delete(heard[0].key, queue.intermediate_queue_key)
            self._note(None)
        except Exception as error:
            self._note(error)
            time.sleep(1)

    def close(self) -> None:
        self._is_closed = True
        self._pressed.set()

    def _send(self) -> None:
        while self._pressed.wait() and not self._is_closed:
            self._pressed.clear()
            try:
                if self.queue.count < MAX_UNHEARD_RINGS:
                    self.queue.enqueue("claim_next", ttl=60)
                self._note(None)
            except Exception as error:
                self._note(error)

    def _note(self, error: Exception | None) -> None:
        if error and self._is_working:
            log.warning("Redis doesn't answer; jobs start up to a second late: %s", error)
        elif not error and not self._is_working:
            log.info("Redis answers again")
        self._is_working = error is None


def _is_redis_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("redis", "rediss", "unix") and url.port != 0
    except ValueError:
        return False
