"""A WebSocket on a connection whose opening request a web process has already read."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress

from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.utilities import ProtocolError

from .handover import PATH

READ_BYTES = 1 << 14
MAX_TEXT_CHARACTERS = 1000
SLOW_READER_SECONDS = 30
NORMAL_CLOSURE = 1000


class WebSocket:
    """Its methods raise OSError or ProtocolError if the browser is gone or misbehaves."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._protocol = WSConnection(ConnectionType.SERVER)

    async def accept(self, headers: Mapping[str, str]) -> None:
        fields = [(name.encode(), value.encode()) for name, value in headers.items()]
        self._protocol.initiate_upgrade_connection(fields, PATH)
        list(self._protocol.events())
        await self._send(events.AcceptConnection())

    def refuse(self) -> None:
        self._writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n")
        self._writer.write(b"Connection: close\r\n\r\n")

    async def send_bytes(self, data: bytes) -> None:
        await self._send(events.BytesMessage(data))

    async def send_json(self, **fields: object) -> None:
        await self._send(events.TextMessage(json.dumps(fields)))

    async def ping(self) -> None:
        await self._send(events.Ping())

    async def messages(self) -> AsyncIterator[bytes | str]:
        """Bytes as they come, and whole texts, until the browser closes."""
        text = ""
        while data := await self._reader.read(READ_BYTES):
            self._protocol.receive_data(data)
            for event in self._protocol.events():
                if isinstance(event, events.BytesMessage):
                    yield bytes(event.data)
                elif isinstance(event, events.TextMessage):
                    if len(text := text + event.data) > MAX_TEXT_CHARACTERS:
                        return
                    if event.message_finished:
                        yield text
                        text = ""
                elif isinstance(event, events.Ping):
                    await self._send(event.response())
                elif isinstance(event, events.CloseConnection):
                    return
            # Reading from a full buffer doesn't yield, and other terminals must get their turn.
            await asyncio.sleep(0)

    async def close(self) -> None:
        """Closing with unread input would reset the connection, and lose the last output."""
        try:
            with suppress(OSError, ProtocolError):
                if self._protocol.state in (ConnectionState.OPEN, ConnectionState.REMOTE_CLOSING):
                    await self._send(events.CloseConnection(NORMAL_CLOSURE))
                self._writer.write_eof()
                async with asyncio.timeout(2):
                    while await self._reader.read(READ_BYTES):
                        await asyncio.sleep(0)
        finally:
            self._writer.transport.abort()

    async def _send(self, event: events.Event) -> None:
        self._writer.write(self._protocol.send(event))
        async with asyncio.timeout(SLOW_READER_SECONDS):
            await self._writer.drain()
