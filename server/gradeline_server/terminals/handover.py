"""Passes a browser's connection from a web process to the terminal process.

So terminals share the site's port, and hold none of its threads. The supervisor owns both ends of
the channel, and what is sent waits there while the terminal process starts.
"""

import os
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel

if TYPE_CHECKING:
    from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

PATH = "/terminal-socket"
CHANNEL = "gradeline.terminals"
"""The key of the `Handover` in a request's environment, if this server has terminals."""
MAX_MESSAGE_BYTES = 1 << 16
HEADERS = ("host", "connection", "upgrade", "sec-websocket-key", "sec-websocket-version")


class Message(BaseModel):
    """The handshake of the connection that comes with it, or else a version to get ready for."""

    headers: dict[str, str] = {}
    origin: str = ""
    ticket: str = ""
    version_id: int | None = None


def open_channel() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def receive(channel: socket.socket) -> tuple[Message, socket.socket | None]:
    data, fds, _, _ = socket.recv_fds(channel, MAX_MESSAGE_BYTES, 1)
    for fd in fds:
        os.set_inheritable(fd, False)
    return Message.model_validate_json(data), socket.socket(fileno=fds[0]) if fds else None


@dataclass(frozen=True)
class Handover:
    """Wraps the web app. The channel must not block."""

    app: "WSGIApplication"
    channel: socket.socket

    def __call__(self, environ: "WSGIEnvironment", respond: "StartResponse") -> Iterable[bytes]:
        if environ["PATH_INFO"] != PATH or "HTTP_SEC_WEBSOCKET_KEY" not in environ:
            return self.app(environ | {CHANNEL: self}, respond)
        headers = {name: environ.get(f"HTTP_{name.upper().replace('-', '_')}") for name in HEADERS}
        message = Message(
            headers={name: value[:300] for name, value in headers.items() if value},
            origin=environ.get("HTTP_ORIGIN", "")[:300],
            ticket=environ["QUERY_STRING"],
        )
        connection = environ["gunicorn.socket"].fileno()
        with suppress(BlockingIOError):
            socket.send_fds(self.channel, [message.model_dump_json().encode()], [connection])
            _disconnect(connection)
        # This reaches the browser only if the channel was full.
        respond("503 Service Unavailable", [("Content-Length", "0")])
        return []

    def prepare(self, version_id: int) -> None:
        """Has the compiler started before someone chooses Run."""
        with suppress(BlockingIOError):
            self.channel.send(Message(version_id=version_id).model_dump_json().encode())


def _disconnect(fd: int) -> None:
    """Puts a dead socket in its place, as gunicorn will go on to answer on it and shut it down."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        os.dup2(ours.fileno(), fd, inheritable=False)
