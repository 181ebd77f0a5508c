"""The terminal process: one event loop for all of a host's terminals."""

import asyncio
import logging
import signal
import socket
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

from wsproto.utilities import ProtocolError

from ..accounts.suspension import suspended_among
from ..database import Database
from ..errors import StorageError
from ..settings import Settings
from .handover import Message, receive
from .limits import BUSY, REPLACED, TIME_UP, TerminalLimits
from .relay import Relay
from .starting import Start, Starter
from .tickets import Ticket, Tickets
from .websocket import WebSocket

log = logging.getLogger(__name__)

COMPILERS = 2
SUSPENSION_CHECK_SECONDS = 2
SUSPENDED = "Your account has been suspended."


@dataclass(eq=False)
class _Seat:
    user_id: int
    taken_away: asyncio.Event
    why: str = REPLACED


class Terminals:
    def __init__(
        self, database: Database, starter: Starter, tickets: Tickets, limits: TerminalLimits
    ) -> None:
        self._starter, self._tickets, self._limits = starter, tickets, limits
        self._database = database
        self._compilers = ThreadPoolExecutor(COMPILERS, "compiler")
        self._preparer = ThreadPoolExecutor(1, "preparer")
        self._prepared: set[int] = set()
        self._seats: list[_Seat] = []
        self._tasks: set[asyncio.Task[None]] = set()

    async def serve(self, channel: socket.socket, stopping: asyncio.Event) -> None:
        asyncio.get_running_loop().add_reader(channel, self._take, channel)
        await _first(stopping.wait(), self._unseat_the_suspended())
        for pool in (self._compilers, self._preparer):
            pool.shutdown(wait=False, cancel_futures=True)

    async def _unseat_the_suspended(self) -> None:
        def suspended(user_ids: set[int]) -> set[int]:
            with suppress(StorageError), self._database.read() as session:
                return suspended_among(session, user_ids)
            return set()

        while True:
            await asyncio.sleep(SUSPENSION_CHECK_SECONDS)
            if seated := {seat.user_id for seat in self._seats}:
                barred = await asyncio.to_thread(suspended, seated)
                for seat in self._seats:
                    if seat.user_id in barred:
                        seat.why = SUSPENDED
                        seat.taken_away.set()

    def _take(self, channel: socket.socket) -> None:
        message, connection = receive(channel)
        if connection:
            task = asyncio.create_task(self._answer(message, connection))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        elif message.version_id and message.version_id not in self._prepared:
            self._prepared.add(message.version_id)
            self._preparer.submit(self._starter.prepare, message.version_id)

    async def _answer(self, message: Message, connection: socket.socket) -> None:
        browser = WebSocket(*await asyncio.open_connection(sock=connection))
        try:
            if ticket := self._tickets.redeem(message.ticket, message.origin):
                await browser.accept(message.headers)
                await browser.send_json(ended=await self._seated(browser, ticket))
            else:
                browser.refuse()
        except (OSError, ProtocolError) as error:
            log.debug("A terminal's browser has gone: %s", error)
        finally:
            await browser.close()

    async def _seated(self, browser: WebSocket, ticket: Ticket) -> str:
        """Gives the words for how it ended. A user's oldest terminal makes way for their newest."""
        own = [seat for seat in self._seats if seat.user_id == ticket.user_id]
        if len(own) >= self._limits.per_user:
            self._seats.remove(own[0])
            own[0].taken_away.set()
        if len(self._seats) >= self._limits.in_all:
            log.warning("All %d terminals are in use", self._limits.in_all)
            return BUSY
        self._seats.append(seat := _Seat(ticket.user_id, asyncio.Event()))
        relay = Relay(browser, self._limits, ticket)
        try:
            async with asyncio.timeout(ticket.seconds_left) as exam:
                running = self._run(browser, relay, ticket)
                ended = await _first(
                    running, seat.taken_away.wait(), relay.listen(), relay.keep_alive()
                )
        except TimeoutError:
            if not exam.expired():
                raise
            return TIME_UP
        finally:
            with suppress(ValueError):
                self._seats.remove(seat)
        return seat.why if seat.taken_away.is_set() else ended or "It was stopped."

    async def _run(self, browser: WebSocket, relay: Relay, ticket: Ticket) -> str:
        cancel = threading.Event()
        starting = self._compilers.submit(self._starter.start, ticket, self._limits.budget, cancel)
        try:
            start = await asyncio.wrap_future(starting)
            await browser.send_json(**start.facts)
            if start.terminal is None:
                return start.message
            return await relay.follow(start.terminal, start.memory_mb)
        finally:
            cancel.set()
            starting.add_done_callback(_close)


def _close(starting: Future[Start]) -> None:
    if not starting.cancelled() and (terminal := starting.result().terminal):
        terminal.close()


async def _first(*coroutines: Coroutine[Any, Any, Any]) -> Any:
    """The outcome of the first to end, once the others have been stopped."""
    tasks = [asyncio.create_task(each) for each in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return next(task for task in tasks if task in done).result()


def serve_terminals(settings: Settings, channel: socket.socket) -> None:
    """Runs until SIGTERM."""

    async def serve(terminals: Terminals) -> None:
        stopping = asyncio.Event()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
        await terminals.serve(channel, stopping)

    limits, tickets = TerminalLimits(settings.terminals), Tickets(settings.secret_key)
    with closing(Starter(database := Database(settings))) as starter:
        asyncio.run(serve(Terminals(database, starter, tickets, limits)))
