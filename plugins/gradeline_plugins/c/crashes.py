"""What the monitor reports of a test's end, and the lines at which it went wrong."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from gradeline_sdk import Context, Finding, Frame

from .diagnostics import explain, place_in, readable
from .suites import Suite
from .tools import GXX, shell

_SANITIZER = re.compile(
    r"ERROR: AddressSanitizer: (.+?)(?: on | \(|:|$)|: runtime error: (.+)", re.M
)
_STACK = re.compile(r"(?:^ +#\d+ 0x[0-9a-f]+.*\n)+", re.MULTILINE)
EXECUTABLE_ENDS = 1 << 32
"""Addresses from here on are in libraries."""


@dataclass(frozen=True)
class Report:
    exit_code: int = 0
    absent: int = -1
    """The number of the undefined symbol that the test touched."""
    notes: tuple[tuple[str, int, str], ...] = ()
    """The file, line and message of each assertion that failed."""
    output: str = ""
    addresses: tuple[int, ...] = ()
    """The stack, innermost first."""
    sanitizer: str = ""

    @classmethod
    def read(cls, words: str) -> Self:
        if not words:
            return cls()
        exit_code, absent, noted, printed, *stack = words.split(",")
        fields = bytes.fromhex(noted).decode(errors="replace").split("\0")
        notes = zip(fields[::3], fields[1::3], fields[2::3], strict=False)
        output, sanitizer = bytes.fromhex(printed).decode(errors="replace"), ""
        addresses = [int(address) for address in stack]
        if int(exit_code) and (found := _SANITIZER.search(output)):
            sanitizer = found[1] or found[2]
            if first := _STACK.search(output, found.end()):
                addresses = [int(it, 16) for it in re.findall(r"#\d+ (0x[0-9a-f]+)", first[0])]
            output = re.sub(r"=+\n\Z", "", output[: output.rfind("\n", 0, found.start()) + 1])
        return cls(
            exit_code=int(exit_code),
            absent=int(absent),
            notes=tuple((file, int(line), note) for file, line, note in notes if line.isdecimal()),
            output=output,
            addresses=tuple(address for address in addresses if address < EXECUTABLE_ENDS),
            sanitizer=sanitizer,
        )


def frames_by_address(
    context: Context, suite: Suite, reports: Iterable[Report]
) -> dict[int, list[Frame]]:
    """Each frame's file starts with `code/` or `tests/`."""
    addresses = {address for report in reports for address in report.addresses}
    if not addresses or not suite.linked.executable:
        return {}
    done = shell(
        context,
        GXX,
        "addr2line --addresses --functions --inlines --demangle -e tests",
        files={"tests": suite.linked.executable},
        stdin="\n".join(map(hex, addresses)).encode() + b"\n",
    )
    frames: dict[int, list[Frame]] = {}
    address, function = 0, ""
    for line in done.stdout.decode(errors="replace").splitlines():
        if re.fullmatch(r"0x[0-9a-f]+", line):
            address = int(line, 16)
        elif place := place_in(line.partition(" (discriminator")[0] + ":"):
            file = f"{'tests' if place.is_test else 'code'}/{place.file}"
            name = "" if re.search("TestBody|C_A_T_C_H|CATCH2_", function) else readable(function)
            frames.setdefault(address, []).append(Frame(file=file, line=place.line, function=name))
        else:
            function = line
    return frames


def sanitizer_finding(report: Report, trace: Sequence[Frame]) -> Finding | None:
    """It is as secret as its step: a hidden test's input decides even its line."""
    if not trace:
        return None
    return Finding(
        file=trace[0].file,
        line=trace[0].line,
        severity="error",
        rule="sanitizer",
        message=report.sanitizer,
        explanation=explain("sanitizer", report.sanitizer),
    )
