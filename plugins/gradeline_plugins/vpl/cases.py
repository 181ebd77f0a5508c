"""Reads `vpl_evaluate.cases`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gradeline_sdk import GraderError, decode

ENDS_A_VALUE = {
    *("case", "output", "gradereduction", "failmessage", "programarguments", "expectedexitcode"),
    *("programtorun", "inputend", "outputend"),
}
"""Not `variation`, which a program may well print."""
_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|(\S+)""")


@dataclass
class Case:
    title: str = ""
    input: str = ""
    outputs: list[str] = field(default_factory=list)
    """Any one of them will do."""
    reduction: float | None = None
    is_percent: bool = False
    fail_message: str = ""
    arguments: tuple[str, ...] = ()
    exit_code: int | None = None
    program: str = ""
    variation: str = ""


def read_cases(content: bytes) -> list[Case]:
    lines = _Lines(decode(content))
    cases, started = [Case()], False
    end_marks = {"input": "", "output": ""}
    for number, tag, value in lines:
        if tag == "case" and started:
            cases.append(Case())
        started |= tag in ("case", "input", "output")
        case = cases[-1]
        match tag:
            case "input":
                case.input += lines.rest_of(value, end_marks[tag], ENDS_A_VALUE)
            case "output":
                case.outputs.append(lines.rest_of(value, end_marks[tag], {*ENDS_A_VALUE, "input"}))
            case "inputend" | "outputend":
                end_marks[tag.removesuffix("end")] = value.strip()
            case _:
                _set(case, tag, value.strip(), number)
    if not started:
        raise GraderError("It has no case. One begins with a line such as `case = first`.")
    return cases


def _set(case: Case, tag: str, value: str, line: int) -> None:
    match tag:
        case "case":
            case.title = value
        case "gradereduction":
            case.reduction, case.is_percent = _number(value, line), value.endswith("%")
        case "expectedexitcode":
            case.exit_code = int(_number(value, line))
        case "failmessage":
            case.fail_message = value
        case "programarguments":
            case.arguments = tuple(map("".join, _ARGUMENT.findall(value)))
        case "programtorun":
            case.program = value
        case "variation":
            case.variation = value.lower()
        case _:
            raise GraderError(
                f"Line {line} has a tag that VPL's own evaluator doesn't know: {tag}."
            )


def _number(value: str, line: int) -> float:
    if not (found := re.match(r"\+?(\d{1,9}([.,]\d+)?|\.\d+)", value)):
        raise GraderError(f"Line {line} should have a number from 0 up, and has {value[:50]!r}.")
    return float(found[0].replace(",", "."))


class _Lines:
    def __init__(self, text: str) -> None:
        self._lines, self._next = text.removesuffix("\n").split("\n"), 0

    def __iter__(self) -> Iterator[tuple[int, str, str]]:
        """The number, tag and value of each line that has a tag and is in no other's value."""
        while self._next < len(self._lines):
            line = self._lines[self._next]
            self._next += 1
            if (tag := _tag(line)) and not line.lstrip().startswith("#"):
                yield self._next, tag, line.partition("=")[2]

    def rest_of(self, first: str, end_mark: str, ending_tags: set[str]) -> str:
        """A value runs up to the end mark if one is set, and else up to the next tag."""
        value = [first]
        while not (end_mark and end_mark in value[-1]):
            if self._next == len(self._lines) or (
                not end_mark and _tag(self._lines[self._next]) in ending_tags
            ):
                return "\n".join([*value, ""])
            value.append(self._lines[self._next])
            self._next += 1
        return "\n".join(value).partition(end_mark)[0]


def _tag(line: str) -> str:
    return re.sub("[^a-z]", "", line.partition("=")[0].lower()) if "=" in line else ""
