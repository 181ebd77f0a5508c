"""The grader's side: puts one request to a plugin, and serves its calls until it answers."""

from collections.abc import Callable
from typing import Any, TypeAlias

from pydantic import ValidationError

from ..commands import Process
from ..errors import GraderError
from ..host import Host
from .steps import Request
from .wire import (
    HOST,
    Channel,
    Message,
    error_from,
    error_message,
    methods,
    pack,
    receive,
    send,
    unpack,
)

Guard: TypeAlias = Callable[[object, str, tuple[Any, ...]], tuple[Any, ...]]
"""Sees each call's target, method and arguments. Returns the arguments to use, or raises."""


def serve(channel: Channel, request: Request, answer: Any, host: Host | None, guard: Guard) -> Any:
    """Returns the plugin's answer, which has the type `answer`, or raises its error."""
    targets: list[object] = [host]
    send(channel, Message(kind="call", body=pack((Request,), (request,))))
    try:
        while (message := receive(channel)).kind == "call":
            send(channel, _call(message, targets, guard))
        if message.kind == "error":
            raise error_from(message, trusted=False)
        return unpack((answer,), message)[0]
    except ValidationError as error:
        raise GraderError(f"The plugin sent nonsense. {error!s:.2000}") from None


def _call(message: Message, targets: list[object], guard: Guard) -> Message:
    method = methods(Host if message.handle == HOST else Process).get(message.name)
    if method is None or message.handle not in range(len(targets)) or targets[HOST] is None:
        raise GraderError(f"The plugin made the unknown call {message.name!r:.100}.")
    target = targets[message.handle]
    arguments = guard(target, message.name, unpack(method.parameters, message))
    try:
        value = getattr(target, message.name)(*arguments)
    except Exception as error:
        return error_message(error)
    member = method.member(value)
    if (kind := method.returns[member]) is Process:
        targets.append(value)
        return Message(kind="value", member=member, handle=len(targets) - 1)
    return Message(kind="value", member=member, body=pack((kind,), (value,)))
