"""Waiting on conditions, never on the clock."""

import secrets
import socket
import time
from contextlib import suppress

PORTS = range(20000, 32768)
"""Below those that the kernel hands out, so that none is taken while its server restarts."""


def wait_for(condition, seconds=60):
    """Gives the condition's first true value. A long wait asks less often, to spare the CPU."""
    started = time.monotonic()
    while not (value := condition()):
        waited_seconds = time.monotonic() - started
        assert waited_seconds < seconds, f"{condition.__qualname__} never came true"
        time.sleep(min(0.01 + waited_seconds / 10, 0.2))
    return value


def free_port():
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", secrets.choice(PORTS))) as probe:
            return probe.getsockname()[1]
