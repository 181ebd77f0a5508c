"""Carries bytes between one browser and one running program, and holds it to its limits."""

import asyncio
import os
import time
from contextlib import suppress

from gradeline_sandbox import Terminal
from gradeline_sdk import Limit
from pydantic import ValidationError

from .limits import TerminalLimits
from .tickets import Screen
from .websocket import WebSocket

READ_BYTES = 1 << 14
MAX_UNREAD_INPUT_BYTES = 1 << 18
CHECK_SECONDS = 0.1
PING_SECONDS = 20
"""Proxies close a connection that is silent for long."""


class Relay:
    """It takes typing before the program has started, too."""

    def __init__(self, browser: WebSocket, limits: TerminalLimits, screen: Screen) -> None:
        self._browser, self._limits = browser, limits
        self.screen = screen
        self._typed = bytearray()
        self._wake = asyncio.Event()
        self._active_at = time.monotonic()

    async def listen(self) -> None:
        """Returns when the browser has gone."""
        async for message in self._browser.messages():
            if isinstance(message, bytes):
                self._typed += message[: MAX_UNREAD_INPUT_BYTES - len(self._typed)]
                self._active_at = time.monotonic()
            else:
                with suppress(ValidationError):
                    self.screen = Screen.model_validate_json(message)
            self._wake.set()

    async def keep_alive(self) -> None:
        while True:
            await asyncio.sleep(PING_SECONDS)
            await self._browser.ping()

    async def follow(self, terminal: Terminal, memory_mb: int) -> str:
        """Gives the words for how the program ended."""
        limits, shown, ending = self._limits, None, None
        room_bytes, check_at = limits.output_bytes, 0.0
        self._active_at = time.monotonic()
        while room_bytes > 0:
            if shown != self.screen:
                shown = self.screen
                terminal.resize(shown.rows, shown.columns)
            self._type(terminal)
            if output := _read(terminal):
                room_bytes -= len(output)
                self._active_at = time.monotonic()
                await self._browser.send_bytes(output)
                await asyncio.sleep(0)
            elif ending:
                return limits.explain(ending, memory_mb)
            elif time.monotonic() - self._active_at > limits.idle_seconds:
                return limits.idle_message
            else:
                await self._wait(terminal if output is None else None)
            if not ending and time.monotonic() >= check_at:
                ending, check_at = terminal.poll(), time.monotonic() + CHECK_SECONDS
        return limits.explain(Limit.OUTPUT, memory_mb)

    def _type(self, terminal: Terminal) -> None:
        if self._typed:
            with suppress(OSError):  # It is full for now, or the program has ended.
                del self._typed[: os.write(terminal.fd, self._typed)]

    async def _wait(self, terminal: Terminal | None) -> None:
        loop = asyncio.get_running_loop()
        self._wake.clear()
        timer = loop.call_later(CHECK_SECONDS, self._wake.set)
        if terminal:
            loop.add_reader(terminal.fd, self._wake.set)
        try:
            await self._wake.wait()
        finally:
            timer.cancel()
            if terminal:
                loop.remove_reader(terminal.fd)


def _read(terminal: Terminal) -> bytes | None:
    """None if there is nothing yet, and no bytes if nothing in the sandbox has it open."""
    try:
        return os.read(terminal.fd, READ_BYTES)
    except BlockingIOError:
        return None
    except OSError:
        return b""
