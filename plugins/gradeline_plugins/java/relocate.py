"""Moves the instructor's sources to the student's classes, whichever packages those are in.

Only package lines, imports and qualified names change, and every line keeps its number.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from gradeline_sdk import Project

from .compiler import Compiler, Sources
from .text import IMPORT, NAME, PACKAGE, masked, package_of, qualified, sources_of, stem

DECLARATION = re.compile(rf"\b(?:class|interface|enum|record)\s+({NAME})")
QUALIFIED = re.compile(r"(?<![\w$.])((?:[a-z_][\w$]*\.)+)([A-Z][\w$]*)")
FOR_NAME = re.compile(r'(?<=forName\(")[\w$.]+(?=")')
Homes = dict[str, list[str]]
"""The packages that have a class of each simple name."""


@dataclass
class _File:
    text: str
    code: str = field(init=False)

    def __post_init__(self) -> None:
        self.code = masked(self.text)
        self.package = package_of(self.code)
        self.words = set(re.findall(NAME, self.code))
        self.declared = set(DECLARATION.findall(self.code))
        imports = [(name, bool(star)) for _, name, star in IMPORT.findall(self.code)]
        self.opened = ["java.lang", *(name for name, star in imports if star)]
        self.imported = {name.rpartition(".")[2]: name for name, star in imports if not star}


@dataclass
class Relocation:
    """Rewrites the instructor's files for one set of classes."""

    compiler: Compiler
    classes: Collection[str]
    """The qualified names of the top-level classes to be found."""
    model: Project | None

    def __post_init__(self) -> None:
        model = sources_of(self.model.own) if self.model else {}
        self._model = [_File(text) for text in model.values()]
        self.expected = {name for file in self._model for name in file.declared}
        self.packages = {file.package for file in self._model}

    def apply(self, sources: Sources, pulls: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
        """Each pull is one of the sources' packages, and a package that it would be of use in."""
        files = {path: _File(text) for path, text in sources.items()}
        homes = _homes(self.classes)
        self._outside = self.compiler.locate(
            {
                f"{p}.{name}"
                for f in files.values()
                for p in f.opened
                for name in f.words & homes.keys()
            }
            | {"".join(found) for f in files.values() for found in QUALIFIED.findall(f.code)}
        )
        votes: dict[str, Counter[str]] = {file.package: Counter() for file in files.values()}
        for package, wanted in pulls:
            votes[package][wanted] += 1
        for file in files.values():
            local = {n for f in files.values() if f.package == file.package for n in f.declared}
            for name in sorted(file.words & homes.keys() - local):
                if self._library_class(file, name) is None:
                    votes[file.package][_nearest(homes[name], file)] += 1
        moves = {package: self._destination(package, votes[package]) for package in votes}
        for path, file in files.items():
            homes.setdefault(stem(path), []).insert(0, moves[file.package])
        self.packages |= moves.keys()
        return {path: self._rewrite(file, moves, homes) for path, file in files.items()}

    def _destination(self, package: str, votes: Counter[str]) -> str:
        if "" in votes:
            return ""  # Classes without a package can't be imported.
        return package if package in votes or not votes else votes.most_common(1)[0][0]

    def _library_class(self, file: _File, name: str) -> str | None:
        """The JDK's or a library's class that the name means, though the student has one too."""
        if name in file.imported:
            return file.imported[name] if file.imported[name] in self._outside else None
        if name in self.expected or name in file.declared:
            return None
        offered = (f"{package}.{name}" for package in file.opened)
        found = next((it for it in offered if it in self._outside), None)
        # With no model to say otherwise, a student's own List or Stack is the assignment's subject.
        return None if not self.model and found and found.startswith("java.util.") else found

    def _rewrite(self, file: _File, moves: dict[str, str], homes: Homes) -> str:
        here = moves[file.package]
        edits: dict[tuple[int, int], str] = {}
        imports = {}
        for name in sorted(file.words & homes.keys() - file.declared):
            home = _nearest(homes[name], file, here)
            library = self._library_class(file, name)
            if library or (home and home != here):
                imports[name] = library or f"{home}.{name}"
        for found in IMPORT.finditer(file.code):
            static, name, star = found.groups()
            last = name.rpartition(".")[2]
            if (
                not static
                and not star
                and last in homes
                and not QUALIFIED.search(name[: -len(last)])
            ):
                edits[found.span()] = ""
            elif star and not static and name in self.packages:
                edits[found.span()] = ""  # Its classes are imported one by one.
            elif static or not star:
                package, outer = parts.groups() if (parts := QUALIFIED.match(name)) else ("", "")
                if outer in homes and package + outer not in self._outside:
                    self._import_member(found, package, _nearest(homes[outer], file, here), edits)
        for found in QUALIFIED.finditer(file.code):
            package, name = found[1][:-1], found[2]
            inside_an_edit = any(start <= found.start() < end for start, end in edits)
            if name in homes and package in self.packages and not inside_an_edit:
                home = package if package in homes[name] else homes[name][0]
                edits[found.span()] = qualified(home, name)
        for found in FOR_NAME.finditer(file.text):
            package, _, name = found[0].rpartition(".")
            if name in homes and package in self.packages and package not in homes[name]:
                edits[found.span()] = qualified(homes[name][0], name)
        header = [f"package {here};"] if here else []
        header += [f"import {name};" for name in imports.values()]
        line = PACKAGE.search(file.code)
        edits[line.span() if line else (0, 0)] = " ".join(header)
        text = file.text
        for (start, end), new in sorted(edits.items(), reverse=True):
            text = text[:start] + new + "\n" * text.count("\n", start, end) + text[end:]
        return text

    def _import_member(
        self, found: re.Match[str], package: str, home: str, edits: dict[tuple[int, int], str]
    ) -> None:
        """Redirects the import of a class's member, which Java allows only from a package."""
        static, name, star = (part or "" for part in found.groups())
        redirected = f"import {static}{home}.{name.removeprefix(package)}{star};"
        edits[found.span()] = redirected if home else ""


def _homes(classes: Iterable[str]) -> Homes:
    homes: Homes = {}
    for name in sorted(classes):
        package, _, simple = name.rpartition(".")
        homes.setdefault(simple, []).append(package)
    return homes


def _nearest(packages: list[str], file: _File, here: str | None = None) -> str:
    """Of several classes with one name, the one that the file reaches as it is written."""
    imported = (name.rpartition(".")[0] for name in file.imported.values())
    reached = (*imported, here, file.package, *file.opened)
    return next((it for it in reached if it is not None and it in packages), packages[0])


def relocate_provided(
    compiler: Compiler, provided: Sources, own: Sources, model: Project | None
) -> Sources:
    """Brings provided files that stand beside the model's classes to beside the student's."""
    if not provided or not own:
        return provided
    authors = {path: _File(text) for path, text in own.items()}
    relocation = Relocation(
        compiler, {qualified(file.package, stem(path)) for path, file in authors.items()}, model
    )
    used = {file.package for file in authors.values()}
    if model and used >= relocation.packages:
        return provided
    pulls = []
    for path, text in provided.items():
        package, name = package_of(masked(text)), stem(path)
        for file in (file for file in authors.values() if name in file.words):
            reached = name in file.imported or package in file.opened
            pulls.append((package, package if reached else file.package))
    return relocation.apply(provided, pulls)
