"""Reads the parts of a class file that the grader looks at or changes."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

UTF8, LONG, DOUBLE, CLASS, METHOD = 1, 5, 6, 7, 10
CONSTANT_BYTES = {LONG: 8, DOUBLE: 8, CLASS: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}
"""By tag. Every other kind of constant but text takes four."""

Attributes = dict[str, int]
"""Where each one's content starts, by its name."""
Annotations = dict[str, dict[str, str | float]]
"""By the annotation's binary name: those of its values that are text or numbers."""


@dataclass(frozen=True)
class Method:
    name: str
    descriptor: str
    attributes: Attributes


class ClassBytes:
    def __init__(self, code: bytes) -> None:
        self.data = bytearray(code)
        self.constants: dict[int, int] = {}
        """Where each one's tag is, by its number."""
        number, at = 1, 10
        while number < self.number(8):
            tag = self.data[at]
            self.constants[number] = at
            size = 2 + self.number(at + 1) if tag == UTF8 else CONSTANT_BYTES.get(tag, 4)
            number, at = number + 1 + (tag in (LONG, DOUBLE)), at + 1 + size
        self._pool_end = at
        _fields, at = self._members(at + 8 + 2 * self.number(at + 6))
        self.methods, at = self._members(at)
        self.attributes, _ = self._attributes(at)

    def number(self, at: int, size: int = 2) -> int:
        return int.from_bytes(self.data[at : at + size])

    def put(self, at: int, number: int) -> None:
        struct.pack_into(">H", self.data, at, number)

    def follow(self, at: int) -> int:
        """Where the content is of the constant whose number stands here."""
        return self.constants[self.number(at)] + 1

    def text(self, at: int) -> str:
        """The text whose number stands here. Java writes each half of an emoji by itself."""
        start = self.follow(at) + 2
        stored = self.data[start : start + self.number(start - 2)].replace(b"\xc0\x80", b"\0")
        halves = stored.decode("utf-8", "surrogatepass")
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    @property
    def next_constant(self) -> int:
        return self.number(8)

    def extended(self, *constants: bytes) -> bytes:
        """The class with these added, numbered from `next_constant`."""
        data = self.data.copy()
        struct.pack_into(">H", data, 8, self.next_constant + len(constants))
        data[self._pool_end : self._pool_end] = b"".join(constants)
        return bytes(data)

    def instructions(self, method: Method) -> bytes:
        start = method.attributes.get("Code")
        return bytes(self.data[start + 8 :][: self.number(start + 4, 4)]) if start else b""

    def line_table(self, method: Method) -> int | None:
        if not (start := method.attributes.get("Code")):
            return None
        handlers = start + 8 + self.number(start + 4, 4)
        inner, _ = self._attributes(handlers + 2 + 8 * self.number(handlers))
        return inner.get("LineNumberTable")

    def line_entries(self, table: int | None) -> range:
        """Where each line number is."""
        return range(table + 4, table + 4 + 4 * self.number(table), 4) if table else range(0)

    def annotations(self, attributes: Attributes) -> Annotations:
        found: Annotations = {}
        if start := attributes.get("RuntimeVisibleAnnotations"):
            at = start + 2
            for _ in range(self.number(start)):
                name = self.text(at)[1:-1].replace("/", ".")
                found[name], at = self._values(at + 2)
        return found

    def method_references(self) -> Iterator[tuple[int, str, str]]:
        """For each, where its class's number is, that class, and the method's name."""
        for at in self.constants.values():
            if self.data[at] == METHOD:
                yield at + 1, self.text(self.follow(at + 1)), self.text(self.follow(at + 3))

    def _values(self, at: int) -> tuple[dict[str, str | float], int]:
        values: dict[str, str | float] = {}
        count, at = self.number(at), at + 2
        for _ in range(count):
            kind = chr(self.data[at + 2])
            if kind == "s":
                values[self.text(at)] = self.text(at + 3)
            elif form := {"D": ">d", "I": ">i"}.get(kind):
                values[self.text(at)] = struct.unpack_from(form, self.data, self.follow(at + 3))[0]
            at = self._after_value(at + 2)
        return values, at

    def _after_value(self, at: int) -> int:
        kind = chr(self.data[at])
        if kind == "@":
            return self._values(at + 3)[1]
        if kind != "[":
            return at + (5 if kind == "e" else 3)
        count, at = self.number(at + 1), at + 3
        for _ in range(count):
            at = self._after_value(at)
        return at

    def _members(self, at: int) -> tuple[list[Method], int]:
        members, count, at = [], self.number(at), at + 2
        for _ in range(count):
            name, descriptor = self.text(at + 2), self.text(at + 4)
            attributes, at = self._attributes(at + 6)
            members.append(Method(name, descriptor, attributes))
        return members, at

    def _attributes(self, at: int) -> tuple[Attributes, int]:
        found, count, at = {}, self.number(at), at + 2
        for _ in range(count):
            found[self.text(at)] = at + 6
            at += 6 + self.number(at + 2, 4)
        return found, at


def text_constant(text: str) -> bytes:
    return struct.pack(">BH", UTF8, len(text.encode())) + text.encode()


def class_constant(name_number: int) -> bytes:
    return struct.pack(">BH", CLASS, name_number)
