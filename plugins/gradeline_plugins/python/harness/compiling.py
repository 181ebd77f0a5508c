"""Compiles modules, and tells code from tests."""

import ast
import marshal
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from _pytest.assertion.rewrite import rewrite_asserts

from . import outline
from .places import REFERENCE, WORK, filename
from .tolerance import GUARD

TEST_FOLDERS = {"test", "tests"}
TOOL_FILES = {"conftest", "setup"}
UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Source:
    def __init__(self, path: str, text: str, side: str = WORK) -> None:
        self.path, self.text, self.side = path, text, side
        self.stem = PurePosixPath(path).stem
        self.problem: dict[str, object] | None = None
        try:
            self.tree = ast.parse(text)
            self._plain = self._compiled()
        except UNCOMPILABLE as error:
            self.tree, self.problem = ast.Module([], []), _problem(error)
        self.imports = outline.imports(self.tree)
        if self.problem:
            self.imports = set(re.findall(r"(?m)^\s*(?:import|from) +(\w+)", text))
        self.is_for_tests = (
            side == REFERENCE
            or outline.is_named_as_test(path)
            or bool(outline.FRAMEWORKS & self.imports)
        )
        self.test_definitions = outline.test_definitions(self.tree, self.is_for_tests)
        self.tests = list(outline.test_names(self.test_definitions))
        if self.problem:
            parameters = "" if self.is_for_tests else r"\s*\)"
            self.tests = re.findall(rf"(?m)^[ \t]*def +(test\w*) *\({parameters}", text)

    def module(self, role: str) -> dict[str, Any]:
        if self.problem:
            return {"role": role, "problem": self.problem, "tests": self.tests}
        facts = {
            "role": role,
            "tests": [*self.tests, *outline.doctest_names(self.tree)],
            "imports": sorted(self.imports),
            "acts": outline.acts(self.tree),
            "signatures": outline.signatures(self.tree.body),
            "words": sorted(set(outline.words(self.tree))) if self.side == REFERENCE else [],
        }
        if role == "code":
            return {**facts, "bytecode": self._plain}
        rewrite_asserts(self.tree, self.text.encode(), self.path)
        self.tree.body = list(_guarded(self.tree.body, self.test_definitions))
        return {**facts, "bytecode": self._compiled()}

    def metered(self, role: str) -> str:
        """The tree as it is now. No message is read in a trial, so assertions stay plain."""
        if role != "code":
            self.tree.body = list(_guarded(self.tree.body, self.test_definitions))
        return self._compiled()

    def _compiled(self) -> str:
        code = compile(self.tree, filename(self.side + self.path), "exec", dont_inherit=True)
        return marshal.dumps(code).hex()


def compile_project(sources: dict[str, str], own: list[str], expected: list[str]) -> object:
    read = [Source(path, text) for path, text in sources.items()]
    code = _code(read, set(own), set(expected))
    return {"by_path": {it.path: it.module("code" if it in code else "tests") for it in read}}


def compile_reference(sources: dict[str, str]) -> object:
    read = (Source(path, text, REFERENCE) for path, text in sources.items())
    return {"by_path": {source.path: source.module("tests") for source in read}}


def _code(read: list[Source], own: set[str], expected: set[str]) -> set[Source]:
    """All but the tests and their helpers. Code can't escape coverage by posing as a test."""
    modules = {it for it in read if it.path.lower().endswith(".py") and it.stem not in TOOL_FILES}
    unnamed = {it for it in modules if not outline.is_named_as_test(it.path)}
    outside = {it for it in unnamed if not TEST_FOLDERS & set(it.path.lower().split("/")[:-1])}
    code = {it for it in outside if _is_code(it, modules, it.stem in expected)}
    untested = {it for it in modules if not it.tests}
    for fallback in (untested & unnamed, set(filter(_has_more_than_tests, unnamed)), untested):
        if not any(it.path in own and it.text.strip() for it in code):
            code |= fallback
    while reached := {it for it in read if it not in code and _is_used(it, code)}:
        code |= reached
    return code


def _is_used(source: Source, users: set[Source]) -> bool:
    is_module = source.path.lower().endswith(".py")
    return is_module and any(source.stem in user.imports for user in users - {source})


def _is_code(source: Source, modules: set[Source], is_expected: bool) -> bool:
    """Tests and their helpers import the code, and code may have a few tests at its end."""
    if not source.tests and (is_expected or not source.is_for_tests):
        return True
    if _is_used(source, modules) and (is_expected or not source.is_for_tests):
        return True
    return _has_more_than_tests(source) and not any(_is_used(it, {source}) for it in modules)


def _has_more_than_tests(source: Source) -> bool:
    return len(list(outline.top_definitions(source.tree.body))) > len(source.test_definitions)


def _guarded(
    body: list[ast.stmt], tests: list[outline.Definition], in_class: bool = False
) -> Iterator[ast.stmt]:
    """Wraps each statement that only binds names, so that its failure spoils only those."""
    for node in body:
        if isinstance(node, ast.ClassDef) and node in tests:
            node.body = list(_guarded(node.body, tests, in_class=True))
        if in_class:
            is_test = isinstance(node, outline.Function) and node.name.startswith("test")
            yield _guard(node, [getattr(node, "name", "")], is_test=True) if is_test else node
        elif isinstance(node, outline.Definition):
            yield _guard(node, [node.name], is_test=node in tests)
        elif isinstance(node, ast.Import | ast.ImportFrom) and not _is_special(node):
            for alias in node.names:
                single = type(node)(**{**vars(node), "names": [alias]})
                yield _guard(single, [alias.asname or alias.name.partition(".")[0]])
        elif isinstance(node, ast.Assign | ast.AnnAssign) and (names := _assigned(node)):
            yield _guard(node, names)
        else:
            yield node


def _is_special(node: ast.Import | ast.ImportFrom) -> bool:
    return getattr(node, "module", None) == "__future__"


def _assigned(node: ast.Assign | ast.AnnAssign) -> list[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = [part for target in targets for part in ast.walk(target)]
    if any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts):
        return []
    return [part.id for part in parts if isinstance(part, ast.Name)]


def _guard(node: ast.stmt, names: list[str], is_test: bool = False) -> ast.stmt:
    docstring = ast.get_docstring(node) if isinstance(node, outline.Definition) else None
    call = ast.parse(f"{GUARD}({names!r}, {is_test}, {docstring!r})", mode="eval").body
    for part in ast.walk(call):
        ast.copy_location(part, node)
    return ast.copy_location(ast.With([ast.withitem(call)], [node]), node)


def _problem(error: Exception) -> dict[str, object]:
    if not isinstance(error, SyntaxError):
        error = SyntaxError("this file is too deeply nested for Python to compile")
    return {
        "kind": type(error).__name__,
        "message": error.msg,
        "line": max(error.lineno or 1, 1),
        "column": max(error.offset or 1, 1),
    }
