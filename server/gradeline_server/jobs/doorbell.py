"""Wakes an idle worker through RQ. The queue itself is in the database.

An RQ job only means "claim the next", so nothing is lost with Redis: workers also look at the
database every second. Nothing that is read from Redis is ever called or unpickled.
"""

import logging
import threading
from functools import cached_property
from queue import SimpleQueue
from typing import TYPE_CHECKING

from ..errors import SetupError

if TYPE_CHECKING:
    import rq

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5
MAX_UNHEARD_RINGS = 32


class Doorbell:
    def __init__(self, redis_url: str) -> None:
        if redis_url and not redis_url.startswith(("redis://", "rediss://", "unix://")):
            raise SetupError("GRADELINE_REDIS_URL must look like redis://:PASSWORD@HOST:6379/0.")
        self.redis_url = redis_url
        self._rings: SimpleQueue[bool] = SimpleQueue()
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
        if not self.redis_url or self._rings.qsize() >= MAX_UNHEARD_RINGS:
            return
        self._rings.put(True)
        with self._starting:
            if self._sender is None or not self._sender.is_alive():
                self._sender = threading.Thread(target=self._send, name="doorbell", daemon=True)
                self._sender.start()

    def close(self) -> None:
        if self._sender is not None:
            self._rings.put(False)

    def _send(self) -> None:
        while self._rings.get():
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
