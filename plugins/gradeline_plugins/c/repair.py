"""Compiles a file of tests, cutting out those that don't compile until the rest do."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from gradeline_sdk import WORK, Files, Frozen, digest

from .compiler import Attempt, Compiler, Unit
from .diagnostics import Problem
from .kits import Kit
from .layout import CODE, Layout, directive_changes
from .outline import Declared, declared_tests
from .text import WORD, Item, Span, Text, edited
from .tree import Include, Tree, includes

MAX_ROUNDS = 8
MAX_INLINED_CHARACTERS = 20_000_000
_CALLED_UNSEEN = re.compile(r"\b(virtual|override|final|operator|SetUp\w*|TearDown\w*)\b|~")


class Cut(Frozen):
    """Something that was left out."""

    file: str
    problems: tuple[Problem, ...]
    """Its own errors. They may quote its source."""
    causes: tuple[Problem, ...]
    """The errors of what it needs and was cut before, and then its own."""
    tests: tuple[Declared, ...]
    name: str = ""
    """Of a helper, or `#` for an include."""


class Repaired(Frozen):
    unit: Unit | None
    cuts: tuple[Cut, ...]
    declared: tuple[Declared, ...]
    overran: bool = False


@dataclass
class TestFile:
    """One source file of tests, with the test headers that it includes."""

    path: str
    tests: Tree
    layout: Layout
    find: Callable[[Include, str], str | None]
    """Gives the file of the code that an include names."""
    _removed: dict[str, set[Span]] = field(default_factory=dict)
    _cuts: list[Cut] = field(default_factory=list)

    @property
    def parts(self) -> dict[str, Text]:
        return {path: self.tests.texts[path] for path in sorted(self.tests.reached([self.path]))}

    @property
    def code_needed(self) -> set[str]:
        return self.layout.code.reached(
            found
            for path, text in self.parts.items()
            for include in includes(text)
            if not self.tests.resolve(include, path) and (found := self.find(include, path))
        )

    def compile(
        self, compiler: Compiler, kit: Kit, flags: Sequence[str] = (), after_code: str = ""
    ) -> Repaired:
        """`after_code` follows each include of the code."""
        parts = self.parts
        declared = [test for path, text in parts.items() for test in declared_tests(path, text)]
        files: Files = self.layout.staged(self.code_needed, for_tests=True)
        if kit.name.startswith("catch"):
            # Catch2's own main only starts a session, which is the runner's job.
            for path, text in parts.items():
                self._removed[path] = {Span(item.start, item.end) for item in text.mains}
        attempt = Attempt(unit=None, problems=())
        for _ in range(MAX_ROUNDS):
            source = self._inlined(self.path, after_code, (), [MAX_INLINED_CHARACTERS])
            attempt = compiler.test(kit, self.path, source, files, flags)
            if attempt.unit or not self._cut(attempt.problems, parts, declared):
                break
        if not attempt.unit:
            gone = {test for cut in self._cuts for test in cut.tests}
            left = tuple(test for test in declared if test not in gone)
            self._cuts.append(
                Cut(file=self.path, problems=attempt.problems, causes=attempt.problems, tests=left)
            )
        return Repaired(
            unit=attempt.unit,
            cuts=tuple(self._cuts),
            declared=tuple(declared),
            overran=attempt.overran,
        )

    def _inlined(self, path: str, after_code: str, within: tuple[str, ...], room: list[int]) -> str:
        text = self.tests.texts[path]
        room[0] -= len(text.written)

        def at(line: int) -> str:
            escaped = re.sub(r'["\\]', r"\\\g<0>", path)
            return f'#line {line} "{WORK}/tests/{escaped}"\n'

        def locate(include: Include) -> str | None:
            line = text.line_at(include.span.start)
            if header := self.tests.resolve(include, path):
                if header in within or room[0] < 0:
                    return " "
                guard = f"GRADELINE_{digest({header: b''})}"
                body = self._inlined(header, after_code, (*within, path), room)
                return f"#ifndef {guard}\n#define {guard}\n{body}\n#endif\n{at(line)}"
            if not (found := self.find(include, path)):
                return None
            directive = f'{at(line)}#include "{CODE}/{found}"'
            if self.layout.is_c and "__cplusplus" not in self.layout.code.texts[found].words:
                directive = f'extern "C" {{\n{directive}\n}}'
            return f"{directive}\n{after_code}\n{at(line)}"

        changes = directive_changes(text, locate) | dict.fromkeys(self._removed.get(path, ()), "")
        for it in text.directives:
            # A branch that is left out may have grown, and its own #line went with it.
            if it[1].startswith(("el", "endif")):
                changes[Span(it.end(), it.end())] = f"\n{at(text.line_at(it.end()))}"
        return at(1) + edited(text.written, changes)

    def _cut(
        self, problems: Sequence[Problem], parts: Mapping[str, Text], declared: Sequence[Declared]
    ) -> bool:
        """Cuts out what holds each error, and tells whether there was anything to cut."""
        blamed: dict[tuple[str, Span, str], list[Problem]] = {}
        for problem in problems:
            place = next((it for it in problem.places if it.is_test and it.file in parts), None)
            if problem.severity == "error" and place:
                for span, name in _holders(parts[place.file], place.line):
                    if span not in self._removed.get(place.file, ()):
                        blamed.setdefault((place.file, span, name), []).append(problem)
        # After a broken header, gcc's other errors may be false.
        blamed = {key: errors for key, errors in blamed.items() if key[2] == "#"} or blamed
        for (path, span, name), errors in blamed.items():
            text = parts[path]
            lines = range(text.line_at(span.start), text.line_at(span.end) + 1)
            words = {"#", *WORD.findall(text.masked, *span)}
            earlier = [it for cut in self._cuts if cut.name in words for it in cut.causes]
            tests = tuple(it for it in declared if it.file == path and it.first_line in lines)
            self._removed.setdefault(path, set()).add(span)
            self._cuts.append(
                Cut(
                    file=path,
                    problems=() if earlier and name != "#" else tuple(errors),
                    causes=tuple(dict.fromkeys([*earlier, *errors]))[:20],
                    tests=tests,
                    name="" if tests else name,
                )
            )
        return bool(blamed)


def _holders(text: Text, line: int) -> Iterator[tuple[Span, str]]:
    """The smallest things on a line that can be left out, each with its name."""
    for include in includes(text):
        if text.line_at(include.span.start) == line:
            yield include.span, "#"
    for item in text.items:
        if line in text.lines_of(item):
            helpers = [
                it for it in item.members if line in text.lines_of(it) and _is_helper(it, item)
            ]
            for each in helpers or [item]:
                yield Span(each.start, each.end), each.name


def _is_helper(member: Item, owner: Item) -> bool:
    return (
        member.is_function and member.name != owner.name and not _CALLED_UNSEEN.search(member.head)
    )
