"""Tells a project's code from its tests, and prepares its text for the compiler."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from gradeline_sdk import WORK, Project

from .outline import TEST
from .text import WORD, Span, Text, edited, read
from .tree import UNITS, Include, Tree, file_name, has_suffix, includes, sources_of, stem

CODE = f"{WORK}/code"
"""Where a compiler finds the code."""
TEST_FOLDERS = {"test", "tests"}
_TEST_NAME = re.compile(r"(?i:^tests?(?![a-z])|[\W_]tests?$)|^[Tt]est[A-Z]|[a-z]Tests?$")
_FRAMEWORK_WORD = re.compile(r"\btesting\b|\bCatch\b|\bRUN_ALL_TESTS\b|\bINSTANTIATE_")
_FRIEND_TEST = "#define FRIEND_TEST(suite, test) friend class suite##_##test##_Test"
_CPP_ONLY = frozenset(
    """catch class delete explicit export friend mutable namespace new operator private protected
    public template this throw try typename using virtual""".split()  # noqa: SIM905
)
_RESPELLED = {"restrict": "__restrict", "_Bool": "bool", "_Static_assert": "static_assert"}
_RESPELLED |= {"_Noreturn": "", "register": ""} | {word: f"{word}_" for word in _CPP_ONLY}


class Layout:
    def __init__(self, project: Project, model: Project | None, *, is_c: bool) -> None:
        self.is_c = is_c
        provided = sources_of(project.provided)
        own = _without_copies(sources_of(project.own))
        self.own = [path for path in own if path not in provided]
        self.tree = tree = Tree({**own, **provided})
        self.expected = _code_names(model)
        tests = {path for path in tree.texts if tree.framework(path)}
        if is_c:
            tests |= {
                it for it in tree.texts if has_suffix(it, UNITS) and not has_suffix(it, ["*.c"])
            }
        wanted = {path for path in tests if file_name(path) in self.expected}
        self.tests = [path for path in tree.texts if path in tests]
        """Those that use a framework."""
        self.code = Tree(
            {
                path: _without_tests(text) if path in wanted else text
                for path, text in tree.texts.items()
                if path not in tests or path in wanted
            }
        )
        """With the helpers. A file that the assignment asks for can't pose as a test."""
        proper = [path for path in self.code.texts if not self._is_helper(path)]
        self.proper = self.code.reached(proper or self.code.texts)
        """The code, less the helpers of tests."""

    def _is_helper(self, path: str) -> bool:
        in_folder = TEST_FOLDERS.intersection(PurePosixPath(path.lower()).parts[:-1])
        is_driver = _TEST_NAME.search(stem(path)) and self.tree.texts[path].mains
        return bool(in_folder or is_driver) and file_name(path) not in self.expected

    def staged(self, paths: Iterable[str], *, for_tests: bool = False) -> dict[str, bytes]:
        """Code as a compiler's working folder holds it. Tests are C++, even those of C code."""
        files = {}
        for path in paths:
            text = self.code.texts[path]

            def locate(include: Include, includer: str = path) -> str | None:
                found = self.code.resolve(include, includer)
                return found and f'#include "{CODE}/{found}"'

            changes = directive_changes(text, locate)
            if for_tests and self.is_c and "__cplusplus" not in text.words:
                words = (it for it in WORD.finditer(text.masked) if it[0] in _RESPELLED)
                changes |= {Span(*word.span()): _RESPELLED[word[0]] for word in words}
            files[f"code/{path}"] = edited(text.written, changes).encode()
        return files


def directive_changes(text: Text, locate: Callable[[Include], str | None]) -> dict[Span, str]:
    """Points each include at its file, so that no search path lets an upload replace a library.

    A framework is precompiled and already included. Whatever would move lines out of gcov's sight
    is dropped.
    """
    changes = {
        Span(*it.span()): ""
        for it in text.directives
        if it[1] == "line" or it[1].isdigit() or re.search(r"pragma\s+GCC\s+optimize", it[0])
    }
    for include in includes(text):
        if include.framework:
            changes[include.span] = ""
        elif include.target.endswith("gtest_prod.h"):
            changes[include.span] = _FRIEND_TEST
        elif located := locate(include):
            changes[include.span] = located
    return changes


def _without_copies(texts: dict[str, Text]) -> dict[str, Text]:
    """Of a file that was uploaded twice, the copy that is nearest the root."""
    first: dict[Text, str] = {}
    for path in sorted(texts, key=lambda path: (path.count("/"), len(path))):
        first.setdefault(texts[path], path)
    return {
        it: text for it, text in texts.items() if first[text] == it or not has_suffix(it, UNITS)
    }


def _code_names(model: Project | None) -> set[str]:
    tree = Tree(sources_of(model.own if model else {}))
    return {
        file_name(path)
        for path in tree.texts
        if not tree.framework(path) and not TEST_FOLDERS.intersection(path.lower().split("/"))
    }


def _without_tests(text: Text) -> Text:
    spans = [include.span for include in includes(text) if include.framework]
    spans += [
        Span(item.start, item.end)
        for item in text.items
        if TEST.search(item.head) or _FRAMEWORK_WORD.search(text.code, item.start, item.end)
    ]
    return read(edited(text.written, dict.fromkeys(spans, "")))
