"""Keeps the macros of a student's headers from changing what a reference test means."""

import re
from collections.abc import Iterable, Mapping, Sequence

from .text import WORD, Text

_GAP = r"(?:[^\S\n]|\0|/\*(?>(?:[^*]|\*(?!/))*)\*/)"
_CHANGE = re.compile(rf"(?:#|%:)(?=(?>{_GAP}*)(?:define|undef)(?>{_GAP}+)([\w$]+)(.*))")
_CONSTANT = re.compile(
    r"""(?>(?:\s|\d[\w.]*+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[-+*%<>|&~()]|/(?![/*]))*)"""
)
_PASTED = re.compile(r"_Test\b|^gtest_|^gmock_|C_A_T_C_H|^CATCH|^autoRegistrar|^GRADELINE_")


def changes(texts: Iterable[Text]) -> list[tuple[str, str]]:
    """Each macro that may be defined or undefined, with the rest of its line.

    Comments and strings are searched too, so that no odd spelling hides a directive.
    """
    joined = (re.sub(r"\\[^\S\n]*\n", "", text.written) for text in texts)
    return [change for text in joined for change in _CHANGE.findall(text)]


def restoring(
    headers: Iterable[Text],
    tests: Sequence[Text],
    pristine: Mapping[str, str],
    instructors: Iterable[Text],
    *,
    has_model: bool,
) -> str:
    """Directives that undo the headers' changes to every name that the tests rely on.

    The tests still see the macros that the instructor's code has too, and constants in capitals.
    """
    framework = {"NDEBUG", *(word for it in pristine.values() for word in _free_words(it))}
    used = {word for text in tests for word in text.words}
    own = {name: f"#define {name}{rest}" for name, rest in changes(tests) if "/*" not in rest}
    asked_for = {name for name, _ in changes(instructors)}
    bodies: dict[str, list[str]] = {}
    for name, rest in changes(headers):
        bodies.setdefault(name, []).append(re.sub(r"//.*|/\*.*?\*/", "", rest))
    constants: set[str] = set()
    while more := {
        name
        for name in bodies.keys() - constants
        if name.isupper() and all(_is_constant(body, constants) for body in bodies[name])
    }:
        constants |= more

    def stays(name: str) -> bool:
        if name in framework:
            return name in asked_for & constants
        if name in asked_for or not (name in used or _PASTED.search(name)):
            return True
        return name not in own and (name in constants or (name.isupper() and not has_model))

    undone = (name for name in sorted(bodies) if not stays(name))
    return "\n".join(f"#undef {it}\n{pristine.get(it) or own.get(it, '')}" for it in undone)


def _is_constant(body: str, constants: set[str]) -> bool:
    return bool(
        _CONSTANT.fullmatch(WORD.sub(lambda it: "0" if it[0] in constants else it[0], body))
    )


def _free_words(directive: str) -> set[str]:
    """A macro's name and the words of its body, less its parameters."""
    parameters = re.match(r"#define \w+(\(.*?\))?", directive)
    bound = WORD.findall(parameters[1] or "") if parameters else []
    return set(WORD.findall(directive)) - set(bound)
