"""Calls and replies as lines of JSON, encoded by the annotations of the Host and the Process."""

import builtins
import inspect
from functools import cache
from types import UnionType
from typing import Any, Literal, Protocol, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter

from ..base import Frozen
from ..commands import Process
from ..errors import GraderError, ToolFailure

HOST = 0
"""The handle of the Host. Each Process gets another."""


class Channel(Protocol):
    """One end of a socket, or of a pair of pipes."""

    def send(self, line: bytes) -> None: ...

    def receive(self) -> bytes:
        """The next line. Raises GraderError if none will come."""


class Message(Frozen):
    kind: Literal["call", "value", "error"]
    name: str = ""
    """The method of a call, or the class of an error."""
    handle: int = HOST
    """What a call is made on, or the Process that a value stands for."""
    member: int = 0
    """Which member of a union a value is. JSON alone can't tell bytes from an enum."""
    body: str = "[]"
    """A JSON array: the arguments, the value, or the error's message and details."""


def send(channel: Channel, message: Message) -> None:
    channel.send(message.model_dump_json().encode() + b"\n")


def receive(channel: Channel) -> Message:
    return Message.model_validate_json(channel.receive())


def pack(types: tuple[Any, ...], values: tuple[Any, ...]) -> str:
    return _adapter(types).dump_json(values, warnings="error").decode()


def unpack(types: tuple[Any, ...], message: Message) -> tuple[Any, ...]:
    return _adapter(types).validate_json(message.body)


@cache
def _adapter(types: tuple[Any, ...]) -> TypeAdapter[tuple[Any, ...]]:
    config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    row: Any = tuple.__class_getitem__(types)
    return TypeAdapter(row, config=config)


class Method:
    """The signature of one method of a protocol."""

    def __init__(self, function: Any) -> None:
        hints = get_type_hints(function)
        returned = hints.pop("return")
        self.signature = inspect.signature(function)
        self.parameters = tuple(hints.values())
        members = get_args(returned) if isinstance(returned, UnionType) else (returned,)
        # No value can be tested against a protocol, so that is what remains.
        self.returns = sorted(members, key=lambda kind: kind is Process)

    def member(self, value: object) -> int:
        """Which of the returned types the value has."""
        *others, _ = (get_origin(kind) or kind for kind in self.returns)
        return next((at for at, kind in enumerate(others) if isinstance(value, kind)), len(others))


@cache
def methods(protocol: type) -> dict[str, Method]:
    """All that can be called across a socket: the protocol's public functions."""
    return {name: Method(member) for name, member in vars(protocol).items() if name[0] != "_"}


def error_message(error: BaseException) -> Message:
    """Names the nearest class of the error that both sides know."""
    known = next(
        kind
        for kind in type(error).__mro__
        if kind in (ToolFailure, GraderError) or kind.__module__ == "builtins"
    )
    texts = (str(error), str(error.details) if isinstance(error, ToolFailure) else "")
    body = pack((str, str), tuple(text.encode(errors="replace").decode() for text in texts))
    return Message(kind="error", name=known.__name__, body=body)


def error_from(message: Message, *, trusted: bool) -> Exception:
    """A plugin is not trusted to choose among Python's exceptions."""
    text, details = unpack((str, str), message)
    if message.name == ToolFailure.__name__:
        return ToolFailure(text, details)
    kind = getattr(builtins, message.name, None) if trusted else None
    if isinstance(kind, type) and issubclass(kind, Exception):
        # A Unicode error can't be made from its text alone.
        return UnicodeError(text) if issubclass(kind, UnicodeError) else kind(text)
    return GraderError(text)
