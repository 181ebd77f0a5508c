"""A Host, and its processes, whose methods run on the other side of a channel."""

from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import Any, cast

from ..commands import Process
from ..host import Host
from .wire import HOST, Channel, Message, error_from, methods, pack, receive, send, unpack


def remote_host(channel: Channel) -> Host:
    """Threads may share it. Their calls take turns."""
    return cast(Host, _Proxy(channel, Lock(), Host, HOST))


class _Proxy:
    def __init__(self, channel: Channel, turn: Lock, protocol: type, handle: int) -> None:
        self._channel, self._turn, self._protocol, self._handle = channel, turn, protocol, handle

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in methods(self._protocol):
            raise AttributeError(f"A {self._protocol.__name__} has no attribute {name!r}")
        return partial(self._call, name)

    def _call(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        method = methods(self._protocol)[name]
        bound = method.signature.bind(self, *arguments, **named)
        bound.apply_defaults()
        body = pack(method.parameters, bound.args[1:])
        with self._turn:
            send(self._channel, Message(kind="call", name=name, handle=self._handle, body=body))
            reply = receive(self._channel)
        if reply.kind == "error":
            raise error_from(reply, trusted=True)
        if (kind := method.returns[reply.member]) is Process:
            return _Proxy(self._channel, self._turn, Process, reply.handle)
        return unpack((kind,), reply)[0]
