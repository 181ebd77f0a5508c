"""Lists the classes, calls, imports, loops and definitions in the author's code."""

import ast
from collections.abc import Iterator
from typing import Any

from .compiling import Source
from .outline import Definition
from .scopes import LITERALS, Scope, Scopes, is_library_class

Construct = dict[str, Any]
LOOPS = {ast.For: "for", ast.AsyncFor: "for", ast.While: "while"}
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTERS = ("builtins.__import__", "importlib.import_module")


def survey(sources: dict[str, str]) -> object:
    read = [Source(path, text) for path, text in sources.items()]
    scopes = Scopes(read)
    constructs = []
    for scope in scopes.all:
        inside = next((it.id for it in scope.outward() if it.id), "")
        nodes = list(scope.nodes())
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        hints = {part for node in (scope.node, *nodes) for part in _annotation(node)}
        for node in (it for it in nodes if it not in hints):
            where = {"file": scope.source.path, "line": getattr(node, "lineno", 1)}
            found = _constructs(node, scope, scopes, node in called)
            constructs += [{**where, "inside": inside, **construct} for construct in found]
    return {
        "files": [it.path for it in read if not it.problem],
        "unreadable": [it.path for it in read if it.problem],
        "routines": [
            {"id": it.id, "name": it.name, "file": it.source.path, "line": it.node.lineno}
            for it in scopes.all
            if it.id and isinstance(it.node, Definition)
        ],
        "constructs": constructs,
    }


def _annotation(node: ast.AST) -> Iterator[ast.AST]:
    """To name a class in a type hint is not to use it."""
    if hint := getattr(node, "annotation", None) or getattr(node, "returns", None):
        yield from ast.walk(hint)


def _constructs(node: ast.AST, scope: Scope, scopes: Scopes, called: bool) -> Iterator[Construct]:
    if type(node) in LOOPS:
        yield {"kind": "loop", "names": [LOOPS[type(node)]]}
    if isinstance(node, COMPREHENSIONS):
        yield {"kind": "loop", "names": ["comprehension"]}
    if type(node) in LITERALS and not isinstance(getattr(node, "ctx", None), ast.Store):
        yield {"kind": "class", "names": [LITERALS[type(node)]]}
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            inner = scope.names[node.name]
            nested = [inner.id] if scope.id and isinstance(inner, Scope) and inner.id else []
            names = [f"{scope.name}.{node.name}"]
            yield {"kind": "definition", "names": names, "own": True, "calls": nested}
        case ast.Import():
            yield from (_import(alias.name, scopes) for alias in node.names)
        case ast.ImportFrom():
            names = [f"{node.module or ''}.{alias.name}".strip(".*") for alias in node.names]
            yield from (_import(name, scopes, is_relative=bool(node.level)) for name in names)
        case ast.Call(args=[*arguments]) if arguments:
            texts = [it.value for it in arguments[:2] if isinstance(it, ast.Constant)]
            function = scopes.meaning(node.func, scope)
            if texts and function in IMPORTERS:
                yield _import(str(texts[0]), scopes)
            elif texts and function == "builtins.getattr":
                yield {"kind": "method", "names": [str(texts[-1])]}
        case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
            yield from _uses(node, scope, scopes, called)


def _import(name: str, scopes: Scopes, is_relative: bool = False) -> Construct:
    return {"kind": "import", "names": [name], "own": is_relative or scopes.is_own(name)}


def _uses(node: ast.expr, scope: Scope, scopes: Scopes, called: bool) -> Iterator[Construct]:
    """A function that is only named counts as called, since it can be called by another name."""
    meaning = scopes.meaning(node, scope)
    owner = next((it for it in scope.outward() if it.is_class), None)
    is_super = isinstance(node, ast.Attribute) and ast.unparse(node.value) == "super()"
    if is_super and owner and isinstance(node, ast.Attribute):
        meaning = scopes.member(owner, node.attr, skip=1)
    if isinstance(meaning, Scope):
        target = scopes.member(meaning, "__init__") if meaning.is_class and called else meaning
        calls = [target.id] if isinstance(target, Scope) and target.id else []
        kind = "class" if meaning.is_class else "method"
        if meaning.outer:
            yield {"kind": kind, "names": [meaning.name], "own": True, "calls": calls}
    elif meaning and "." in meaning and not scopes.is_own(meaning):
        is_class = is_library_class(meaning)
        yield {"kind": "class", "names": [meaning] if is_class else [], "implied": [meaning]}
        if called or not is_class:
            yield {"kind": "method", "names": [meaning] if called else [], "implied": [meaning]}
    elif isinstance(node, ast.Attribute) and called:
        # The receiver is unknown, so it may be any of the author's classes that has this method.
        classes = (it for it in scopes.all if it.is_class and not is_super)
        methods = [it for each in classes if isinstance(it := each.names.get(node.attr), Scope)]
        names, calls = [it.name for it in methods] or [node.attr], [it.id for it in methods]
        yield {"kind": "method", "names": names, "own": bool(methods), "calls": calls}
