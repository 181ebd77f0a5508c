"""Hides who wrote a text, a file name or a whole report. It keeps every line in its place."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from gradeline_sdk import Files, decode
from pydantic import BaseModel

HIDDEN = "Anon"
"""An identifier in every language, so that masked code still compiles."""
_EVERYDAY = (
    "max min long short list map set key val var char do in is as if or to an on at by no so go "
    "de da di du el la le van von der den bin ben al the new next last first read case page line "
    "mark bill will may day price cash card king queen black white green brown gray young "
    "best good small large main test string count sum stack tree node root head lock park "
    "field power major minor march april june august grant chase hunter miles rose hope "
    "student user java python class int"
)
EVERYDAY_WORDS = frozenset(_EVERYDAY.split())
"""Names that are also words of programs. Hiding each `max` would give Max away."""
CODED_FIELDS = frozenset({"status", "severity", "view", "use", "kind"})

_ADDRESS = r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,5}[a-z]{2,12}\b(?![(\w])"
_LABEL = (
    r"(?:authors?|(?:student|full|first|last|user|my)?[ _]?names?|partners?|"
    r"student(?:[ _]?(?:id|number|no\.?|#))?|net[ _]?id|pid|login|e-?mail)"
)
_SIGNATURE = re.compile(
    r"(?:@author\b:?|\b(?:written|created|submitted|made|coded) by\b:?|__author__ ?= ?[\"']|"
    rf"^[ \t]{{0,20}}(?:/\*+|//+|\*|#+|--|%|;+|\"\"\")[ \t]{{0,20}}{_LABEL} ?:|"
    rf"^(?-i:(?=[A-Z])){_LABEL} ?:)"
    r"[ \t]{0,20}(?P<who>\w(?:(?!\*/|\"|-->)[^\r\n]){0,200})",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT = re.compile(r"(?://|#|/\*|^[ \t]{0,20}\*).*", re.MULTILINE)
# Words also begin and end inside identifiers: at a capital, a digit or an underscore.
_START = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_END = r"(?:(?![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"

T = TypeVar("T")


class Person(NamedTuple):
    name: str
    username: str
    email: str | None = None
    student_id: str | None = None


@dataclass(frozen=True)
class Mask:
    people: tuple[Person, ...]

    def spans(self, text: str, *, prose: bool = False) -> list[tuple[int, int]]:
        """What to hide, in order and without overlaps. In `prose`, no name passes for a word."""
        plain = _unaccented(text)
        found = [each.span() for each in self._anywhere.finditer(plain)]
        if prose:
            found += [each.span() for each in self._everyday.finditer(plain)]
        else:
            for comment in _COMMENT.finditer(plain):
                words = self._everyday.finditer(plain, *comment.span())
                found += [each.span() for each in words if each[0][0].isupper()]
        found += [each.span("who") for each in _SIGNATURE.finditer(plain)]
        merged: list[tuple[int, int]] = []
        for start, end in sorted(found):
            if merged and start <= merged[-1][1]:
                start, earlier_end = merged.pop()
                end = max(end, earlier_end)
            merged.append((start, end))
        return merged

    def text(self, text: str, *, prose: bool = False) -> str:
        text = unicodedata.normalize("NFC", text)
        parts, done = [], 0
        for start, end in self.spans(text, prose=prose):
            parts += [text[done:start], "0" if text[start:end].isdigit() else HIDDEN]
            done = end
        return "".join([*parts, text[done:]])

    def paths(self, paths: Iterable[str]) -> dict[str, str]:
        """What each path is shown as. No two come out alike."""
        shown: dict[str, str] = {}
        taken = set()
        for path in sorted(paths):
            masked = candidate = self.text(path, prose=True)
            number = 1
            while candidate in taken:
                number += 1
                candidate = masked.replace(HIDDEN, f"{HIDDEN}{number}", 1)
                candidate = candidate if candidate != masked else f"{number}-{masked}"
            taken.add(candidate)
            shown[path] = candidate
        return shown

    def files(self, files: Files) -> Files:
        """Text files, masked. A name can't be taken out of another file, so a note replaces it."""
        masked = {}
        for path, shown in self.paths(files).items():
            text = decode(files[path])
            if "\0" in text or text.startswith("%PDF-"):
                masked[f"{shown}.txt"] = b"Left out while grading is blind: it may hold a name.\n"
            else:
                masked[shown] = self.text(text).encode(errors="replace")
        return masked

    def everything(self, value: T, paths: dict[str, str]) -> T:
        """A copy of a model with every text masked, whatever fields it has now or gets later."""
        done: dict[Any, Any] = dict(paths)

        def walk(part: Any) -> Any:
            if type(part) is str and part:
                return done.get(part) or done.setdefault(part, self.text(part))
            if isinstance(part, bytes):
                return next(iter(self.files({"": part}).values()))
            if isinstance(part, tuple):
                return tuple(map(walk, part))
            if isinstance(part, BaseModel):
                fields = {name: walk(it) for name, it in part if name not in CODED_FIELDS}
                return part.model_copy(update=fields)
            return part

        masked: T = walk(value)
        return masked

    @cached_property
    def _anywhere(self) -> re.Pattern[str]:
        ids = (each.student_id for each in self.people if each.student_id)
        numbers = [rf"(?<!\d)0*{re.escape(it.lstrip('0'))}(?!\d)" for it in ids if len(it) > 3]
        words = {word for person in self.people for word in _spellings(person)}
        telling = _either(word for word in words if word not in EVERYDAY_WORDS)
        return re.compile("|".join([_ADDRESS, *numbers, telling]), re.IGNORECASE)

    @cached_property
    def _everyday(self) -> re.Pattern[str]:
        words = {word for person in self.people for word in _spellings(person)}
        return re.compile(_either(words & EVERYDAY_WORDS), re.IGNORECASE)


def _spellings(person: Person) -> Iterator[str]:
    """Patterns, in lower case: each part of the name, the parts joined, and the accounts."""
    parts = re.findall(r"[^\W\d_]+", _unaccented(unicodedata.normalize("NFC", person.name)).lower())
    yield from (part for part in parts if len(part) > 1)
    for one in parts:
        for other in parts:
            if one != other:
                yield f"{one}[ ,._'-]{{0,2}}{other}"
                if len(other) > 3:
                    yield f"{one[0]}{other}"
    for account in (person.username, (person.email or "").partition("@")[0]):
        if len(account) > 1:
            yield re.escape(_unaccented(account).lower())


def _either(patterns: Iterable[str]) -> str:
    listed = sorted(patterns, key=lambda pattern: (-len(pattern), pattern))
    # Scripts that put no spaces between words have no edges to look for.
    spaced = "|".join(each for each in listed if each[0] < "\u2e80") or "(?!)"
    return "|".join([f"{_START}(?:{spaced}){_END}", *(it for it in listed if it[0] >= "\u2e80")])


def _unaccented(text: str) -> str:
    """Of the same length, so that places in it are places in the text."""
    if text.isascii():
        return text
    return "".join(
        unicodedata.normalize("NFD", each)[0] if each < "\u2e80" else each for each in text
    )
