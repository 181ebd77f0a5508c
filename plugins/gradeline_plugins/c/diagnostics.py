"""Reads what gcc and the linker report, and explains it in plain words."""

import re
from collections.abc import Mapping
from typing import Literal

from gradeline_sdk import WORK, Explanations, Finding, Frozen

from .text import Text
from .tools import HERE

explain = Explanations(HERE / "explanations.toml", anywhere=True).first
_PLACE = re.compile(rf"{WORK}/(code|tests)/(.+?):(\d+)(?::(\d+))?[:,]")
_PROBLEM = re.compile(r"^(?:.*?: )??(fatal error|error|Error|warning|note): (.*?)(?: \[(-.*)\])?$")
MESSAGE_CHARACTERS = 500


class Place(Frozen):
    is_test: bool
    file: str
    line: int
    column: int | None = None


class Problem(Frozen):
    severity: Literal["error", "warning"]
    message: str
    flag: str = ""
    places: tuple[Place, ...]
    """Where it is, and then what led there. Places in libraries are left out."""
    in_library: bool = False
    notes: tuple[str, ...] = ()


def place_in(text: str) -> Place | None:
    if not (found := _PLACE.search(text)):
        return None
    column = int(found[4]) if found[4] else None
    return Place(is_test=found[1] == "tests", file=found[2], line=int(found[3]), column=column)


def problems_in(output: bytes) -> list[Problem]:
    """gcc says once how it got to a header or a template, and what expanded a macro afterwards."""
    problems: list[Problem] = []
    including: list[Place] = []
    requiring: list[Place] = []
    for line in output.decode(errors="replace").splitlines()[:20_000]:
        here = [place] if (place := place_in(line[:1000])) else []
        if line.startswith("In file included from"):
            including = here
        elif line.lstrip().startswith("from "):
            including += here
        elif re.search(r":\d+:   (recursively )?(required|in )", line):
            requiring += here
        elif re.search(r": (In|At) [a-z]", line) and not _PROBLEM.match(line):
            requiring = []
        elif not (found := _PROBLEM.match(line[:5000])):
            continue
        elif found[1] != "note":
            in_test = here and here[0].is_test
            problems.append(
                Problem(
                    severity="warning" if found[1] == "warning" else "error",
                    message=found[2],
                    flag=found[3] or "",
                    places=(*here, *requiring, *(() if in_test else including)),
                    in_library=not here,
                )
            )
        elif problems and found[2].startswith("in expansion of macro"):
            last = problems[-1]
            own = 0 if last.in_library else 1
            places = (*last.places[:own], *here, *last.places[own:])
            problems[-1] = last.model_copy(update={"places": places})
        elif problems and "initializing argument" in found[2]:
            problems[-1] = problems[-1].model_copy(update={"notes": (found[2],)})
    return problems


def finding_of(problem: Problem, fallback: str, texts: Mapping[str, Text]) -> Finding:
    place = next((place for place in problem.places if place.file in texts), None)
    message = readable(re.sub(rf"{WORK}/(code|tests)/", "", problem.message))
    return Finding(
        file=place.file if place else fallback,
        line=place.line if place else None,
        column=place.column if place else None,
        severity=problem.severity,
        rule=problem.flag if problem.flag.startswith("-W") else "",
        message=message[:MESSAGE_CHARACTERS],
        explanation=explain("compiler", message),
        source_line=texts[place.file].line(place.line)[:1000] if place else "",
    )


def readable(text: str) -> str:
    """With the library's types as a student writes them."""
    text = re.sub(r"__cxx11::|\[abi:cxx11\]| \{aka '[^']*'\}", "", text)
    text = re.sub(
        r"basic_string<char(, std::char_traits<char>, std::allocator<char> )?>", "string", text
    )
    return re.sub(r", std::allocator<[^<>]*> ", "", text)
