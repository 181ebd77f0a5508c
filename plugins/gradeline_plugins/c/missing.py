"""Names what a reference test needs and the code lacks, in the instructor's words alone.

The compiler's own messages quote the test, and a student's macro can put anything into them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .diagnostics import Problem
from .repair import Cut
from .runs import Unbuilt
from .text import WORD, Item, Text
from .tree import includes

_LACKED = re.compile(
    r"has no member named '(\w+)'|'(\w+)' is not a member of"
    r"|no matching function for call to '(.+?)\("
    r"|'(?:[\w:]*::)?(\w+)' (?:was not declared|has not been declared|(?:in .* )?does not name a)"
    r"|argument(?: \d+ of|s to function) '(.+?)\(|'(.+?)(?:\(.*)?' is (?:private|protected) within"
)
MAX_NAMED = 5


@dataclass(frozen=True)
class Wording:
    tests: list[Text]
    model: list[Text] | None
    """Its code, with the provided code."""
    uncompiled: list[Text]
    """The student's files that did not compile."""

    def of_cut(self, cut: Cut) -> Unbuilt:
        first = cut.causes[0]
        header = first.message.removesuffix(": No such file or directory")
        if any(include.target == header for text in self.tests for include in includes(text)):
            return _lacking([header])
        if first.places and not first.places[0].is_test:
            return {"message": "This test could not run, because code that it needs has an error."}
        names = list(_names(cut.causes))
        return _lacking(self._signatures(names if self.model else names[:1]))

    def of_absent(self, symbol: str) -> Unbuilt:
        name = _last_name(symbol.partition("(")[0])
        if any(name.lstrip("~") in text.words for text in self.uncompiled):
            return {
                "message": "This test could not run, because a file that it needs does not compile."
            }
        return _lacking(self._signatures([name]))

    def _signatures(self, names: Iterable[str]) -> list[str]:
        helpers = {item.name for text in self.tests for item in text.items if item.has_body}
        found: list[str] = []
        for name in names:
            if self.model is not None:
                found += self._in_model(name)
            elif name not in helpers and any(name in text.words for text in self.tests):
                called = any(re.search(rf"\b{name}\s*\(", text.code) for text in self.tests)
                found.append(f"{name}()" if called else name)
        return list(dict.fromkeys(found))[:MAX_NAMED]

    def _in_model(self, name: str) -> list[str]:
        """Its declarations, which come before its definitions because they have default values."""
        texts = self.model or []
        declared = [
            (item.has_body, _signature(item, owner))
            for text in texts
            for item, owner in _with_owners(text.items, "")
            if item.name == name
        ]
        if heads := [head for has_body, head in declared if not has_body]:
            return heads
        mention = re.compile(rf"\b(?:namespace|define|enum\b[^;]*)\s+{re.escape(name)}\b")
        return [head for _, head in declared] or [name] * any(
            mention.search(it.masked) for it in texts
        )


def _with_owners(items: Iterable[Item], owner: str) -> Iterator[tuple[Item, str]]:
    for item in items:
        yield item, owner
        yield from _with_owners(item.members, item.name)


def _signature(item: Item, owner: str) -> str:
    head = " ".join(item.head.split())
    head = re.sub(r"(\)[\w ]*?) ?:(?!:).*", r"\1", head) if "(" in head else head.partition("=")[0]
    qualified = f"{owner}::{item.name}" if owner else item.name
    return re.sub(rf"(?<!\w){re.escape(item.name)}\b", qualified, head, count=1).strip()


def _names(problems: Iterable[Problem]) -> Iterator[str]:
    for problem in problems:
        for found in filter(None, map(_LACKED.search, (problem.message, *problem.notes))):
            yield _last_name(next(filter(None, found.groups())))


def _last_name(qualified: str) -> str:
    words = WORD.findall(re.sub(r"<.*>", "", qualified)) or [""]
    return f"~{words[-1]}" if "~" in qualified else words[-1]


def _lacking(signatures: list[str]) -> Unbuilt:
    if not signatures:
        return {
            "message": "This test could not be built with your code. Compare the names and types "
            "of your functions with those that the assignment asks for."
        }
    message = f"This test could not run, because it needs {', '.join(signatures)}."
    return {"message": message, "missing": tuple(signatures)}
