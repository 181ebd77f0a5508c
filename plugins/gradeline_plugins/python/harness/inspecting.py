"""Reads test code: each test, whether it asserts, and what is wrong with how it does."""

import ast
import doctest
import re
from collections.abc import Iterator
from typing import Any

from . import outline
from .compiling import Source
from .equivalents import last_name

ASSERTION = re.compile(r"assert.*|fail(If.*|Unless.*)?|raises|warns|deprecated_call|RaisesGroup")
ALWAYS_FAILS = re.compile(r"raise\b|assert (False|0)\b|[\w.]*(fail\(|assertTrue\(False)")
CATCHES_FAILURES = re.compile(r"\b(BaseException|Exception|AssertionError)\b")
DISABLED = re.compile(r"(\w+\.)*(skip|xfail|expectedFailure)\b")
REACTIONS = ast.Assign | ast.AugAssign | ast.Return | ast.Continue | ast.Break
TEAR_DOWNS = {"tearDown", "teardown_method", "teardown_function"}
Facts = dict[str, Any]


def inspect(sources: dict[str, str], code: list[str], own: list[str]) -> object:
    read = [Source(path, text) for path, text in sources.items()]
    has_eq = any("__eq__" in source.text for source in read if source.path in code)
    tests, helpers, smells = [], [], []
    for source in read:
        roots = source.test_definitions if source.path in code else [source.tree]
        nodes = (node for root in roots for node in ast.walk(root))
        readings = {it: _Reading(it, has_eq) for it in nodes if isinstance(it, outline.Function)}
        helpers += [reading.facts() for reading in readings.values()]
        if source.path in own:
            tests += [*_tests(source, readings), *_doctests(source)]
            found = {smell for reading in readings.values() for smell in reading.smells}
            smells += [{"rule": it[0], "file": source.path, "line": it[1]} for it in sorted(found)]
    return {"tests": tests, "helpers": helpers, "smells": smells}


class _Reading:
    """Of one function."""

    def __init__(self, function: outline.Function, has_eq: bool) -> None:
        self._name, self._has_eq = function.name, has_eq
        self._muffled: set[ast.AST] = set()
        self._asserts = False
        # A parameter may be a fixture, which may assert.
        self._calls = {parameter.arg for parameter in function.args.args}
        self.smells: list[tuple[str, int]] = []
        for node in ast.walk(function):
            self._read(node)

    def facts(self) -> Facts:
        return {"name": self._name, "asserts": self._asserts, "calls": sorted(self._calls)}

    def _read(self, node: ast.AST) -> None:
        if isinstance(node, ast.Try):
            for it in node.handlers:
                caught = ast.unparse(it.type) if it.type else "BaseException"
                if not any(map(_reacts, ast.walk(it))):
                    self._catch(it.lineno, caught, node.body, node.orelse)
        elif isinstance(node, ast.With):
            for used in (item.context_expr for item in node.items):
                if isinstance(used, ast.Call) and last_name(used) == "suppress":
                    self._catch(node.lineno, ast.unparse(used), node.body, [])
        elif isinstance(node, ast.Assert | ast.Call) and self._cannot_fail(node):
            self.smells.append(("AssertionCannotFail", node.lineno))
        elif node not in self._muffled:
            self._asserts |= _is_assertion(node)
            if isinstance(node, ast.Call):
                self._calls.add(last_name(node))

    def _catch(self, line: int, caught: str, body: list[ast.stmt], after: list[ast.stmt]) -> None:
        """A quiet catch is sound only if the test fails when nothing is caught."""
        if CATCHES_FAILURES.search(caught):
            # pytest's own failure is no Exception.
            hidden = [it for it in body if "Base" in caught or "pytest.fail" not in ast.unparse(it)]
            self._muffled.update(node for statement in hidden for node in ast.walk(statement))
        heard = (statement for statement in (*body, *after) if statement not in self._muffled)
        if not any(ALWAYS_FAILS.match(ast.unparse(statement)) for statement in heard):
            self.smells.append(("SwallowedException", line))

    def _cannot_fail(self, node: ast.Assert | ast.Call) -> bool:
        if isinstance(node, ast.Assert):
            return self._is_always(True, node.test)
        match last_name(node), node.args:
            case (("assertTrue" | "assertFalse") as name, [condition, *_]):
                return self._is_always(name == "assertTrue", condition)
            case ("assertEqual" | "assertIs" | "assertAlmostEqual", [left, right, *_]):
                return self._is_same(left, right) or (_is_literal(left) and _is_literal(right))
            case (name, arguments):
                return name.startswith("assertIs") and all(map(_is_literal, arguments))
        return False

    def _is_always(self, value: bool, condition: ast.expr) -> bool:
        match condition:
            case ast.Constant():
                return bool(condition.value) == value
            case ast.Tuple(elts=[_, *_]) | ast.List(elts=[_, *_]) | ast.Lambda():
                return value
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._is_always(not value, operand)
            case ast.BoolOp(op=operator, values=parts) if isinstance(operator, ast.Or) == value:
                return any(self._is_always(value, part) for part in parts)
            case ast.Compare(ops=[ast.Eq() | ast.Is() | ast.LtE() | ast.GtE()]) if value:
                return self._is_same(condition.left, *condition.comparators) or _is_literal(
                    condition
                )
        return _is_literal(condition)

    def _is_same(self, left: ast.expr, right: ast.expr) -> bool:
        """A call may give something else the second time, and `x == x` may be what is tested."""
        has_calls = any(isinstance(node, ast.Call) for node in ast.walk(left))
        return not self._has_eq and not has_calls and ast.dump(left) == ast.dump(right)


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def _is_assertion(node: ast.AST) -> bool:
    is_call = isinstance(node, ast.Call) and bool(ASSERTION.fullmatch(last_name(node)))
    return is_call or isinstance(node, ast.Assert | ast.Raise)


def _reacts(node: ast.AST) -> bool:
    is_call = isinstance(node, ast.Call) and last_name(node) != "print"
    return is_call or isinstance(node, REACTIONS) or _is_assertion(node)


def _tests(source: Source, readings: dict[outline.Function, _Reading]) -> Iterator[Facts]:
    classes = {it.name: it for it in source.tree.body if isinstance(it, ast.ClassDef)}
    after = {it.name for it in readings} & TEAR_DOWNS
    for node in filter(_is_enabled, source.test_definitions):
        is_class = isinstance(node, ast.ClassDef)
        functions = _methods(node, classes) if isinstance(node, ast.ClassDef) else {node.name: node}
        for name, function in functions.items():
            if _is_enabled(function) and function in readings:
                facts = readings[function].facts()
                path = f"{node.name}/{name}" if is_class else name
                place = _place(source, path, function.lineno, node.name if is_class else "")
                yield {**facts, **place, "calls": sorted({*facts["calls"], *after})}


def _methods(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> dict[str, outline.Function]:
    """Its tests, with those that it inherits within the file."""
    methods: dict[str, outline.Function] = {}
    for base in map(ast.unparse, node.bases):
        if base in classes and classes[base].lineno < node.lineno:
            methods |= _methods(classes[base], classes)
    return methods | {method.name: method for method in outline.test_methods(node)}


def _doctests(source: Source) -> Iterator[Facts]:
    for path, node in outline.doctests(source.tree):
        try:
            examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
        except ValueError:  # It fails as the student's test too.
            examples = []
        yield {
            "name": f"doctest of {path.removeprefix('doctest/')}",
            "asserts": any(it.want or "assert" in it.source for it in examples),
            **_place(source, path, getattr(node, "lineno", 1), ""),
        }


def _place(source: Source, path: str, line: int, group: str) -> Facts:
    return {
        "id": f"{source.path}::{path}",
        "group": group or source.stem,
        "file": source.path,
        "line": line,
    }


def _is_enabled(node: outline.Definition) -> bool:
    return not any(DISABLED.match(ast.unparse(it)) for it in node.decorator_list)
