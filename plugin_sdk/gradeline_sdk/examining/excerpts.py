"""Cuts one test out of its author's file, with what it needs and without their comments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..components.definitions import NAME, Definition
from ..dialect import line_at
from ..files import digest
from ..quality.language import WrittenTest
from .examiner import Examiner

RUNS_UNCALLED = re.compile(r"set_?up|tear_?down|^__|^pytest_", re.IGNORECASE)


@dataclass(frozen=True)
class Excerpt:
    text: str
    classes: tuple[str, ...]
    """The outer ones that are left, the test's own first."""
    fingerprint: str
    """Equal for two tests that differ only in their names, imports, comments and blank lines."""


def excerpt(
    examiner: Examiner,
    text: str,
    outline: Sequence[Definition],
    test: WrittenTest,
    tests: Sequence[WrittenTest],
) -> Excerpt | None:
    """`tests` are all of the file's. None for a test that is no function, such as a doctest."""
    if not (own := _definition(text, outline, test)):
        return None
    names = {it.name for it in tests}
    classes = [it for it in outline if it.kind == "class"]
    around = [it for it in classes if it.holds(own)]
    others = [it for it in outline if it.kind == "function" and it is not own]
    optional = [it for it in others if it.name in names or _runs_only_if_called(it)]
    optional += [it for it in classes if it not in around]
    dropped = _unused(examiner, text, optional, own)
    kept = examiner.uncommented(_without(text, dropped))
    imports = [it for it in outline if it.kind == "import" and " as " not in it.code]
    essence = examiner.uncommented(_without(text, [*dropped, *imports]))
    own_names = {test.name, *(it.name for it in around)}
    essence = NAME.sub(lambda it: "" if it[0] in own_names else it[0], essence)
    outer = (it.name for it in (*around, *classes) if not it.owner and it not in dropped)
    return Excerpt(
        kept, tuple(dict.fromkeys(outer)), digest({"": essence.encode(errors="replace")})
    )


def _definition(text: str, outline: Sequence[Definition], test: WrittenTest) -> Definition | None:
    named = [it for it in outline if it.kind == "function" and it.name == test.name]
    return next((it for it in named if line_at(text, it.end) >= test.line), None)


def _runs_only_if_called(function: Definition) -> bool:
    return "@" not in function.code[: function.body] and not RUNS_UNCALLED.search(function.name)


def _unused(
    examiner: Examiner, text: str, optional: list[Definition], test: Definition
) -> list[Definition]:
    """Those that nothing else names. A literal may name one, as a source of arguments does."""
    while True:
        words = set(NAME.findall(examiner.uncommented(_without(text, optional)))) - {test.name}
        unused = [it for it in optional if it.name not in words]
        if len(unused) == len(optional):
            return unused
        optional = unused


def _without(text: str, parts: Iterable[Definition]) -> str:
    kept, done = [], 0
    for part in sorted(parts, key=lambda it: it.start):
        kept.append(text[done : part.start])
        done = max(done, part.end)
    return "".join([*kept, text[done:]])
