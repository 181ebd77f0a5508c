"""Compiles as much as can be compiled, so that an error fails only the tests that need its code.

A file with an error of its author's is left out. Code that merely needs something missing is cut:
a method's body is replaced by a throw, and any other member is taken out. That may leave more code
in need, so it is repeated. Cuts keep every line number.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gradeline_sdk import Frozen, ToolFailure

from .compiler import ClassFile, Code, Compiler, Member, Problem
from .text import NAME, blank, declared_tests, line_at, masked, package_of, qualified, stem

MOST_ROUNDS = 60
UNRESOLVED = re.compile(rf"symbol: +(?:static |\w+ )(?:<.*?>)?({NAME})|package ([\w$.]+) does not")


class Cut(Frozen):
    """Code that is not in the build."""

    file: str
    first_line: int
    last_line: int
    message: str
    """Why not."""
    missing: tuple[str, ...] = ()
    """What it needs and the submission lacks."""
    tests: tuple[str, ...] = ()
    """The ids of the tests that went with it."""
    lines: tuple[int, ...] = ()
    """Its executable lines. These, and the next two, stand in for JaCoCo's counters."""
    methods: int = 0
    branches: int = 0


@dataclass
class Repair:
    """One compilation, over as many rounds as it takes."""

    compiler: Compiler
    sources: dict[str, str]
    is_authors: Callable[[str], bool]
    """Whether errors in this file can be the student's own."""
    missing: Callable[[Problem, str], Sequence[str]]
    """Names what is lacking, from an error and its file's text."""
    classpath: Code = field(default_factory=dict)
    cuts: list[Cut] = field(default_factory=list)
    """A stub names its cut by index, so a second compilation continues the first one's list."""
    errors: list[tuple[Problem, str]] = field(default_factory=list)
    """The student's own errors, and those in files that nothing else explains, with the text."""
    _lost: dict[str, Cut] = field(default_factory=dict)
    """By the names that went with each cut."""
    _patched: set[str] = field(default_factory=set)

    def run(self, *, verbose: bool = False) -> dict[str, ClassFile]:
        for _ in range(MOST_ROUNDS):
            if not self.sources:
                return {}
            compiled = self.compiler.compile(self.sources, self.classpath, verbose=verbose)
            if not compiled.errors:
                return compiled.classes
            by_file: dict[str, list[Problem]] = {}
            for problem in compiled.errors:
                by_file.setdefault(problem.file, []).append(problem)
            if general := by_file.pop("", None):
                raise ToolFailure(f"The compiler could not start: {general[0].message}")
            outlines = self.compiler.outline({path: self.sources[path] for path in by_file})
            # Judged before anything is cut, as the compiler saw them.
            own = {path: self._own_errors(by_file[path], outlines[path]) for path in by_file}
            for path, problems in by_file.items():
                if own[path]:
                    self.errors += [(problem, self.sources[path]) for problem in own[path]]
                    self._drop(path, outlines[path], f"{path} does not compile.", ())
                else:
                    self._patch(path, problems, outlines[path])
        raise ToolFailure("Too many of these files depend on one that does not compile.")

    def _own_errors(self, problems: list[Problem], members: Sequence[Member]) -> list[Problem]:
        path = problems[0].file
        if path in self._patched or not self.is_authors(path):
            return []
        caused = [problem for problem in problems if self._cause(problem)]
        # A class that has lost its parent has errors all over, and none is news.
        if any((it := _member_at(members, p.offset)) and it.kind == "class" for p in caused):
            return []
        return [problem for problem in problems if problem not in caused]

    def _cause(self, problem: Problem) -> Cut | None:
        found = UNRESOLVED.search(problem.message)
        name = (found[1] or found[2]) if found else ""
        return self._lost.get(name) or self._lost.get(name.rpartition(".")[2])

    def _patch(self, path: str, problems: list[Problem], members: Sequence[Member]) -> None:
        text = self.sources[path]
        self._patched.add(path)
        by_member: dict[Member | None, list[Problem]] = {}
        for problem in problems:
            by_member.setdefault(_member_at(members, problem.offset), []).append(problem)
            if not self._cause(problem) and not self.is_authors(path):
                self.errors.append((problem, text))
        for member, own in by_member.items():
            if member is None or (member.kind == "class" and not member.owners):
                self._drop(path, members, *self._reason(own, text))
                return
        done_from = len(text)
        for member in sorted(filter(None, by_member), key=lambda it: -it.start):
            inside_a_cut = any(
                other and other != member and other.start < member.start < other.end
                for other in by_member
            )
            if not inside_a_cut and member.start < done_from:
                self._cut(path, text, member, by_member[member], members)
                done_from = member.start

    def _cut(
        self,
        path: str,
        text: str,
        member: Member,
        problems: list[Problem],
        members: Sequence[Member],
    ) -> None:
        reason = self._reason(problems, text)
        stubbed = "gradeline.Unbuilt" in text[member.start : member.end]
        if member.body >= 0 and not stubbed and all(p.offset >= member.body for p in problems):
            start, end = member.body, member.end - 1
            throw = f"throw new gradeline.Unbuilt({len(self.cuts)});"
            # An initializer has to be able to end.
            stub = f"if (true) {throw}" if member.kind == "block" else throw
            self._record(path, text, [member], *reason, removed=False)
        else:
            # Fields that are declared together go together.
            start, stub = member.start, ""
            end = max(it.end for it in members if it.start == start)
            self._record(path, text, [it for it in members if start <= it.start < end], *reason)
        current = self.sources[path]
        self.sources[path] = current[:start] + stub + blank(current[start:end]) + current[end:]

    def _reason(self, problems: list[Problem], text: str) -> tuple[str, tuple[str, ...]]:
        missing: list[str] = []
        for problem in problems:
            cause = self._cause(problem)
            missing += cause.missing if cause else self.missing(problem, text)
        first = problems[0]
        place = f"{first.file}, line {line_at(text, first.offset)}"
        cause = self._cause(first)
        message = cause.message if cause else f"{place} does not compile: {first.message}"
        return message, tuple(dict.fromkeys(missing))

    def _drop(
        self, path: str, members: Sequence[Member], message: str, missing: tuple[str, ...]
    ) -> None:
        text = self.sources.pop(path)
        cut = self._record(path, text, members, message, missing, whole=True)
        self._lost |= dict.fromkeys(filter(None, [stem(path), package_of(masked(text))]), cut)

    def _record(
        self,
        path: str,
        text: str,
        members: Sequence[Member],
        message: str,
        missing: tuple[str, ...],
        *,
        removed: bool = True,
        whole: bool = False,
    ) -> Cut:
        start = 0 if whole else members[0].start
        end = len(text) if whole else max(member.end for member in members)
        unit = qualified(package_of(masked(text)), stem(path))
        tests = [
            "/".join([unit, *_owners(members, offset)[1:], name])
            for offset, name in declared_tests(text)
            if removed and start <= offset < end
        ]
        cut = Cut(
            file=path,
            first_line=line_at(text, start),
            last_line=line_at(text, end),
            message=message,
            missing=missing,
            tests=tuple(tests),
            lines=tuple(sorted({line for member in members for line in member.lines})),
            methods=sum(member.kind == "method" and member.body >= 0 for member in members),
            branches=sum(member.branches for member in members),
        )
        self.cuts.append(cut)
        if removed:
            # Members of a lost class are reached through it, so only its name is lost.
            named = [it for it in members if it.kind == "class" or not whole]
            self._lost |= {member.name: cut for member in named if member.name}
        return cut


def _member_at(members: Sequence[Member], offset: int) -> Member | None:
    """The innermost. An outline lists a class before its members."""
    return next((it for it in reversed(members) if it.start <= offset < it.end), None)


def _owners(members: Sequence[Member], offset: int) -> tuple[str, ...]:
    member = _member_at(members, offset)
    return member.owners if member else ()
