"""Makes a hint of a failed assertion's message, out of the instructor's literals alone.

A message comes from a process that ran the student's code, so it only chooses among the wordings
that stand in the tests' source. Whatever was joined to those at run time is left out.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from ..text import NOT_CODE, masked

Wording = tuple[str, ...]
"""Text, with something unknown between each part and the next."""

GAP = "…"
MARK = re.compile(r"\s*hint:\s*", re.IGNORECASE)
ASSERTION = re.compile(r"\b(fail|assert\w+)\s*\(")
ARGUMENTS_WITH_MESSAGE = {
    "fail": 1,
    **{f"assert{it}": 2 for it in ("True", "False", "Null", "NotNull")},
    **{f"assert{it}": 3 for it in ("Equals", "NotEquals", "FuzzyEquals", "ArrayEquals")},
    **{f"assert{it}": 3 for it in ("Same", "NotSame", "That", "Throws")},
}
LOOK_UP = re.compile(
    r"\b(?:(?P<method>invoke|invokeEx|getMethod|getMatchingMethod)|(?P<field>getField)"
    r"|(?P<class>getClassForName|create|createEx))\s*\("
)
ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|(.))", re.DOTALL)
ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "s": " ", "b": "", "f": "", "\n": ""}
THROWN = re.compile(r"\w+(Exception|Error): ")


def hint_in(message: str, wordings: Sequence[Wording]) -> str:
    """The longest wording that the message has, or nothing."""
    if (kind := THROWN.match(message)) and MARK.match(message, kind.end()):
        message = message[kind.end() :]
    fitting = (wording for wording in wordings if _fits(f"{message} ", wording))
    text = GAP.join(max(fitting, key=lambda it: len("".join(it)), default=()))
    text = text[marked.end() :] if (marked := MARK.match(text)) else text
    return text.strip() if any(map(str.isalpha, text)) else ""


def _fits(message: str, wording: Wording) -> bool:
    first, *rest = (part.strip() for part in wording)
    if not message.startswith(first):
        return False
    at = len(first)
    for part in rest:
        if (at := message.find(part, at)) < 0:
            return False
        at += len(part)
    return True


@lru_cache(maxsize=64)
def wordings_in(source: str) -> tuple[Wording, ...]:
    code = masked(source)
    literals = {it.start(): it for it in NOT_CODE.finditer(source) if it[0].startswith('"')}

    def wording(start: int, end: int) -> Wording:
        parts = [""]
        for term in _split(code, start, "+", end):
            inside = [at for at in range(*term) if at in literals]
            if len(inside) == 1 and not code[slice(*term)].strip():
                parts[-1] += _value(literals[inside[0]][0])
            elif parts[-1] or len(parts) == 1:
                parts.append("")
        return tuple(parts)

    found = [
        wording(*_split(code, at, ",:")[0])
        for at, literal in literals.items()
        if MARK.match(_value(literal[0]))
    ]
    # JUnit 5 takes the message last, and there the first of three is the expected value.
    for call in () if "jupiter" in code else ASSERTION.finditer(code):
        arguments = _split(code, call.end(), ",")
        if len(arguments) >= ARGUMENTS_WITH_MESSAGE.get(call[1], len(arguments) + 1):
            found.append(wording(*arguments[0]))
    for call in LOOK_UP.finditer(code) if "ReflectionSupport" in code else ():
        arguments = _split(code, call.end(), ",")[: 1 if call["class"] else 4]
        names = [it[0] for it in (wording(*each) for each in arguments) if len(it) == 1]
        found += [(f"Your code has no fitting {call.lastgroup} {name}.",) for name in names[:1]]
    return tuple(dict.fromkeys(it for it in found if len("".join(it).strip()) > 1))


def _split(code: str, start: int, separators: str, end: int | None = None) -> list[tuple[int, int]]:
    """The spans between separators, up to the bracket that closes around the start."""
    cuts = [start - 1, *_cuts(code, start, separators, len(code) if end is None else end)]
    return [(before + 1, after) for before, after in pairwise(cuts)]


def _cuts(code: str, start: int, separators: str, end: int) -> Iterator[int]:
    depth = 0
    for at in range(start, end):
        depth += (code[at] in "([{") - (code[at] in ")]}")
        if depth < 0 or (not depth and code[at] == ";"):
            yield at
            return
        if not depth and code[at] in separators:
            yield at
    yield end


def _value(literal: str) -> str:
    if literal.startswith('"""'):
        text = "\n".join(line.strip() for line in literal[3:-3].split("\n")[1:])
    else:
        text = literal[1:-1]
    halves = ESCAPE.sub(
        lambda it: chr(int(it[1], 16)) if it[1] else ESCAPED.get(it[2], it[2]), text
    )
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
