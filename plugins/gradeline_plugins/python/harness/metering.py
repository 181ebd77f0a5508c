"""Compiles modules for trials: they count their steps, and may hold their mutants."""

import ast
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from . import outline
from .compiling import Source
from .meter import METER
from .mutating import Mutator
from .places import DOCTESTS, WORK, beside

BARRED_NAMES = {
    *("__globals__", "__closure__", "__loader__", "__spec__", "__builtins__", "__subclasses__"),
    *("f_locals", "f_globals", "f_builtins", "f_back", "meta_path"),
    *("getsource", "getsourcelines", "pluginmanager"),
}
"""Those that Python's audit events don't tell of."""


def meter(
    sources: dict[str, str],
    roles: dict[str, str],
    guarded: list[str],
    mutated: list[str],
    extracted: list[str],
) -> object:
    """Each `extracted` file of code also gives a module with only its tests."""
    modules: dict[str, Any] = {}
    mutants: list[dict[str, object]] = []
    names: set[str] = set()
    routines: set[str] = set()
    read = [(Source(path, text), roles[path], path) for path, text in sources.items()]
    read += [(Source(beside(it), _tests_of(it, sources[it])), "tests", it) for it in extracted]
    for source, role, path in read:
        if role == "code":
            names |= {*PurePosixPath(path).with_suffix("").parts, *_defined(source.tree)}
            routines |= {
                it.name for it in ast.walk(source.tree) if isinstance(it, outline.Function)
            }
        tests = [*source.tests, *outline.doctest_names(source.tree)]
        _Metering(path in guarded).visit(source.tree)
        if path in mutated:
            source.tree = Mutator(source, mutants).rewritten()
        modules[WORK + source.path] = {
            "role": role,
            "problem": source.problem,
            "tests": [*tests, "doctest"] if source.path != path else tests,
            "bytecode": source.metered(role),
            "guarded": path in guarded,
            "meter": METER,
        }
    return {
        "modules": modules,
        "mutants": mutants,
        "names": sorted(names),
        "routines": sorted(routines),
    }


class _Metering(ast.NodeTransformer):
    def __init__(self, guarded: bool) -> None:
        self._guarded = guarded

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, outline.Function | ast.For | ast.AsyncFor | ast.While):
            at = isinstance(node, outline.Function) and ast.get_docstring(node) is not None
            node.body.insert(at, ast.copy_location(ast.Expr(_call("step", node)), node))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _call("step", node.iter))
        elif self._guarded and _pries(node):
            return _call("bar", node)
        return node


def _pries(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr=name, ctx=ast.Load()) | ast.Name(id=name, ctx=ast.Load()):
            return name in BARRED_NAMES
    return False


def _call(method: str, place: ast.AST) -> ast.expr:
    call = ast.Call(ast.Attribute(ast.Constant(METER), method, ast.Load()), [], [])
    for part in ast.walk(call):
        ast.copy_location(part, place)
    return call


def _defined(tree: ast.Module) -> Iterator[str]:
    """What a test could ask of the module or its objects. Local variables are left out."""
    for node in ast.walk(tree):
        if isinstance(node, outline.Definition):
            yield node.name
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        if isinstance(node, ast.Module | ast.ClassDef):
            for it in node.body:
                if isinstance(it, ast.Import | ast.ImportFrom):
                    yield from (alias.asname or alias.name for alias in it.names)
                elif not isinstance(it, outline.Definition):
                    names = (name for name in ast.walk(it) if isinstance(name, ast.Name))
                    yield from (name.id for name in names if isinstance(name.ctx, ast.Store))


def _tests_of(path: str, text: str) -> str:
    """A module with the tests and doctests of a file of code, which takes the rest from it."""
    source = Source(path, text)
    docstrings = {
        name.removeprefix("doctest/"): ast.get_docstring(node)
        for name, node in outline.doctests(source.tree)
    }
    imports = [it for it in source.tree.body if isinstance(it, ast.Import | ast.ImportFrom)]
    stem = source.stem if source.stem != "__init__" else PurePosixPath(path).parent.name
    statements = [
        *map(ast.unparse, imports),
        f"globals().update((name, it) for name, it in vars(__import__({stem!r})).items()"
        " if not name.startswith('__'))",
        f"{DOCTESTS} = {docstrings!r}",
        *map(ast.unparse, source.test_definitions),
    ]
    return "\n".join(statements)
