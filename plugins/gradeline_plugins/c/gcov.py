"""Adds up the counters of several processes, and has gcov read them."""

import json
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gradeline_sdk import Context, Files, Toolchain, ToolFailure

from .diagnostics import place_in
from .tools import shell

ARCS = 0x01A10000
HEADER_BYTES = 16

Records = list[tuple[int, bytes]]


@dataclass
class Counts:
    """How often each thing in a file ran, over all the copies that the compiler made of it."""

    lines: Counter[int] = field(default_factory=Counter)
    branches: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By line, and place on it."""
    functions: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By line and column."""

    def add(self, file: dict[str, Any]) -> None:
        """Takes one file of gcov's JSON. A way that only an exception takes is no branch."""
        for function in file["functions"]:
            start = function["start_line"], function["start_column"]
            self.functions[start] += max(function["execution_count"], 0)
        for line in file["lines"]:
            self.lines[line["line_number"]] += max(line["count"], 0)
            calls = {it["source_block_id"] for it in line["branches"] if it["throw"]}
            choices = (it for it in line["branches"] if it["source_block_id"] not in calls)
            for place, branch in enumerate(choices):
                self.branches[line["line_number"], place] += max(branch["count"], 0)


def count(
    context: Context, toolchain: Toolchain, notes: Files, data: Iterable[str]
) -> dict[str, Counts]:
    if not notes:
        return {}
    script = "gcov --json-format --stdout --branch-probabilities *.gcno"
    done = shell(context, toolchain, script, files={**notes, **_summed(data)})
    if done.limit or not done.stdout:
        raise ToolFailure("Coverage could not be measured.", done.stderr.decode(errors="replace"))
    counts: dict[str, Counts] = {}
    for report in done.stdout.decode(errors="replace").splitlines():
        for file in json.loads(report)["files"]:
            if place := place_in(f"{file['file']}:1:"):
                counts.setdefault(place.file, Counts()).add(file)
    return counts


def _summed(streams: Iterable[str]) -> Files:
    totals: dict[str, tuple[bytes, Records]] = {}
    for stream in streams:
        # A crash may have overwritten what describes the counters.
        with suppress(struct.error, ValueError):
            for name, header, records in _files(bytes.fromhex(stream)):
                if name in totals:
                    pairs = zip(totals[name][1], records, strict=True)
                    records = [
                        (tag, _add(a, b) if tag == ARCS else a) for (tag, a), (_, b) in pairs
                    ]
                totals[name] = header, records
    return {
        name: header + b"".join(struct.pack("=II", tag, len(it)) + it for tag, it in records)
        for name, (header, records) in totals.items()
    }


def _files(stream: bytes) -> Iterator[tuple[str, bytes, Records]]:
    """A stream has each data file's name, its header, and records that end with a zero."""
    at = 0
    while at < len(stream):
        (name_bytes,) = struct.unpack_from("=I", stream, at + 8)
        at += 12 + name_bytes
        name = stream[at - name_bytes : at - 1].decode().rpartition("/")[2]
        header, records = stream[at : at + HEADER_BYTES], []
        at += HEADER_BYTES
        while struct.unpack_from("=I", stream, at)[0]:
            tag, size = struct.unpack_from("=Ii", stream, at)
            at += 8 + max(size, 0)
            # A negative size stands for counters that are all zero.
            records.append(
                (tag, stream[at - size : at] if size >= 0 else bytes(min(-size, 1 << 20)))
            )
        at += 4
        if name.endswith(".gcda"):
            yield name, header, records


def _add(first: bytes, second: bytes) -> bytes:
    pairs = zip(struct.iter_unpack("=Q", first), struct.iter_unpack("=Q", second), strict=True)
    return b"".join(struct.pack("=Q", (a + b) % 2**63) for (a,), (b,) in pairs)
