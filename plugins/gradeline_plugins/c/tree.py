"""A set of source files: what includes what, and which are tests."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from gradeline_sdk import Files, decode, matches

from .text import Span, Text, read

UNITS = ("*.c", "*.cc", "*.cpp", "*.cxx", "*.c++")
HEADERS = ("*.h", "*.hh", "*.hpp", "*.hxx", "*.h++", "*.tpp", "*.ipp", "*.tcc", "*.inl")
FRAGMENTS = ("*.inc", "*.def")
FRAMEWORKS = {
    "gmock": re.compile(r"(^|/)gmock(/|\.h$)"),
    "gtest": re.compile(r"(^|/)gtest(/(?!gtest_prod)|\.h$)"),
    "catch2": re.compile(r"(^|/)catch2?\.h(pp)?$"),
    "catch3": re.compile(r"(^|/)(catch2/(.*/)?catch_(?!test_macros)|catch_amalgamated\.)"),
    "catch3-core": re.compile(r"(^|/)catch2/catch_test_macros\.hpp$"),
}
"""By a pattern for what a test includes. If several fit, the first is the one that it needs."""
_VENDORED = re.compile(
    rb"^#(?:ifndef|define) (?:TWOBLUECUBES_|GOOGLE(?:TEST|MOCK)_INCLUDE|G(?:TEST|MOCK)_INCLUDE_)"
    rb"|Copyright Catch2 Authors|Copyright 20\d\d, Google Inc.{0,3000}Google (?:C\+\+ |Test|Mock)",
    re.MULTILINE | re.DOTALL,
)
_TARGET = re.compile(r'["<]([^">\n]+)[">]')


class Include(NamedTuple):
    span: Span
    target: str
    quoted: bool

    @property
    def framework(self) -> str | None:
        return next((name for name, it in FRAMEWORKS.items() if it.search(self.target)), None)


def has_suffix(path: str, patterns: Iterable[str]) -> bool:
    return matches(posixpath.basename(path), patterns)


def file_name(path: str) -> str:
    return posixpath.basename(path).lower()


def stem(path: str) -> str:
    return PurePosixPath(path).stem


def sources_of(files: Files) -> dict[str, Text]:
    """Copies of a test framework are left out: the plugin brings its own."""
    return {
        path: read(decode(files[path]))
        for path in sorted(files)
        if has_suffix(path, UNITS + HEADERS + FRAGMENTS)
        and not _VENDORED.search(files[path][:4000])
    }


def includes(text: Text) -> list[Include]:
    found = []
    for directive in text.directives:
        target = _TARGET.search(text.written, *directive.span())
        if directive[1] == "include" and target:
            name = target[1].replace("\\", "/")
            found.append(Include(Span(*directive.span()), name, target[0][0] == '"'))
    return found


class Tree:
    def __init__(self, texts: Mapping[str, Text]) -> None:
        self.texts = texts
        self._by_name: dict[str, list[str]] = {}
        for path in texts:
            self._by_name.setdefault(file_name(path), []).append(path)

    def resolve(self, include: Include, includer: str) -> str | None:
        """Finds a file in any folder and letter case, as some build of the author's did."""
        if include.framework or (not include.quoted and is_standard(include.target)):
            return None
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), include.target))

        def distance(path: str) -> tuple[object, ...]:
            return (
                path != beside,
                not f"/{path}".lower().endswith(f"/{include.target}".lower()),
                -len(posixpath.commonpath([path, includer])),
                path.count("/"),
            )

        candidates = self._by_name.get(file_name(include.target), [])
        # A string.h of the author's own may well include the system's.
        return min((it for it in candidates if it != includer), key=distance, default=None)

    @cached_property
    def _included(self) -> dict[str, set[str]]:
        return {
            path: {found for it in includes(text) if (found := self.resolve(it, path))}
            for path, text in self.texts.items()
        }

    def reached(self, paths: Iterable[str]) -> set[str]:
        """These files, and all that they include."""
        waiting, found = list(paths), set()
        while waiting:
            if (path := waiting.pop()) not in found:
                found.add(path)
                waiting += self._included[path]
        return found

    def framework(self, path: str) -> str | None:
        used = {it.framework for file in self.reached([path]) for it in includes(self.texts[file])}
        return next((name for name in FRAMEWORKS if name in used), None)

    def roots(self, paths: Iterable[str]) -> list[str]:
        """The source files among these that no other of them includes."""
        paths = list(paths)
        included = {other for path in paths for other in self._included[path]}
        return [
            path
            for path in paths
            if has_suffix(path, UNITS) and (path not in included or self._is_in_cycle(path))
        ]

    def _is_in_cycle(self, path: str) -> bool:
        return path in self.reached(self._included[path]) and bool(self.texts[path].mains)


_STANDARD = frozenset(
    """assert complex ctype dirent errno fcntl fenv float inttypes iso646 limits locale malloc math
    memory poll pthread regex search semaphore setjmp signal stdalign stdarg stdatomic stdbool
    stddef stdint stdio stdlib stdnoreturn string strings termios tgmath threads time uchar unistd
    wchar wctype""".split()  # noqa: SIM905
)


def is_standard(target: str) -> bool:
    return target.removesuffix(".h") in _STANDARD or target.startswith(("sys/", "bits/", "linux/"))
