"""Works out, without running anything, what the names in the author's code stand for."""

import ast
import builtins
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from .compiling import Source
from .outline import Definition, Function

LITERALS = {
    **dict.fromkeys((ast.List, ast.ListComp), "builtins.list"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "builtins.dict"),
    **dict.fromkeys((ast.Set, ast.SetComp), "builtins.set"),
}
CONTAINERS = {*LITERALS.values(), "builtins.str", "builtins.tuple", "builtins.bytearray"}
LOWER_CASE = {"collections", "array", "datetime"}
"""Modules whose classes are named in lower case."""
MOST_STEPS = 20
"""Imports and base classes can go round in a circle."""


@dataclass(eq=False)
class Scope:
    """A module, a class or a function."""

    name: str
    source: Source
    node: ast.Module | Definition
    outer: "Scope | None" = None
    names: "dict[str, Scope | str | None]" = field(default_factory=dict)
    """Each is a definition, the qualified name of an import, or None for a variable."""
    values: dict[str, list[ast.expr]] = field(default_factory=dict)
    """What is assigned to each variable, or to each attribute as `.name`."""
    starred: list[str] = field(default_factory=list)

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def id(self) -> str:
        """Empty unless it is a function."""
        return f"{self.source.path}:{self.node.lineno}" if isinstance(self.node, Function) else ""

    def outward(self) -> "Iterator[Scope]":
        yield self
        if self.outer:
            yield from self.outer.outward()

    def nodes(self) -> Iterator[ast.AST]:
        """Its own, with the definitions in it but not their insides, and without tests."""
        waiting = list(ast.iter_child_nodes(self.node))
        while waiting:
            if (node := waiting.pop()) not in self.source.test_definitions:
                yield node
                if not isinstance(node, Definition):
                    waiting += ast.iter_child_nodes(node)


Meaning = Scope | str | None


class Scopes:
    def __init__(self, sources: list[Source]) -> None:
        self.all: list[Scope] = []
        self._modules = {it.stem: self._add(Scope(it.stem, it, it.tree)) for it in sources}
        self._folders = {part for it in sources for part in PurePosixPath(it.path).parent.parts}

    def _add(self, scope: Scope) -> Scope:
        self.all.append(scope)
        for node in scope.nodes():
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    inner = Scope(f"{scope.name}.{node.name}", scope.source, node, scope)
                    scope.names[node.name] = self._add(inner)
                case ast.Import():
                    for alias in node.names:
                        top = alias.name.partition(".")[0]
                        scope.names[alias.asname or top] = alias.name if alias.asname else top
                case ast.ImportFrom():
                    for alias in node.names:
                        qualified = f"{node.module or ''}.{alias.name}".lstrip(".")
                        scope.names[alias.asname or alias.name] = qualified
                        scope.starred += [node.module or ""] if alias.name == "*" else []
                case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                    scope.names.setdefault(name, None)
                case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target) if node.value:
                    if isinstance(target, ast.Attribute):
                        holder = scope.outer or scope
                        holder.values.setdefault(f".{target.attr}", []).append(node.value)
                    elif isinstance(target, ast.Name):
                        scope.values.setdefault(target.id, []).append(node.value)
        return scope

    def is_own(self, qualified: str) -> bool:
        top = qualified.partition(".")[0]
        return top in self._modules or (top in self._folders and top not in sys.stdlib_module_names)

    def meaning(self, node: ast.expr, scope: Scope) -> Meaning:
        """The author's definition, a library's qualified name, or None if only a run can tell."""
        if isinstance(node, ast.Name):
            return self._named(node.id, scope)
        if not isinstance(node, ast.Attribute):
            return None
        owner = self.meaning(node.value, scope) or self._type(node.value, scope)
        if isinstance(owner, str):
            return self._imported(f"{owner}.{node.attr}")
        return owner and self.member(owner, node.attr)

    def member(self, owner: Scope, name: str, skip: int = 0) -> Meaning:
        family = [owner]
        for each in family:
            bases = each.node.bases if isinstance(each.node, ast.ClassDef) else []
            for base in bases if len(family) < MOST_STEPS else []:
                found = self._named(ast.unparse(base), each.outer or each)
                family += [found] if isinstance(found, Scope) else []
        found = next((it.names[name] for it in family[skip:] if name in it.names), None)
        return self._imported(found) if isinstance(found, str) else found

    def _named(self, name: str, scope: Scope) -> Meaning:
        visible = [it for it in scope.outward() if it is scope or not it.is_class]
        for each in visible:
            # In `sorted = sorted`, outside a function, the one on the right is still Python's.
            values = [ast.unparse(it) for it in each.values.get(name, ())]
            if name in each.names and (each.id or name not in values):
                found = each.names[name]
                return self._imported(found) if isinstance(found, str) else found
        starred = [self._imported(f"{module}.{name}") for module in visible[-1].starred]
        if own := [it for it in starred if isinstance(it, Scope)]:
            return own[0]
        return f"builtins.{name}" if hasattr(builtins, name) else next(filter(None, starred), None)

    def _imported(self, qualified: str) -> Meaning:
        for _ in range(MOST_STEPS):
            if not self.is_own(qualified):
                return qualified
            parts = qualified.split(".")
            at = max((at for at, it in enumerate(parts[:-1]) if it in self._modules), default=None)
            if at is None:
                return self._modules.get(parts[-1], qualified)
            found = self._modules[parts[at]].names.get(parts[at + 1])
            if not isinstance(found, str):
                return found
            qualified = ".".join([found, *parts[at + 2 :]])
        return None

    def _type(self, node: ast.expr, scope: Scope) -> Meaning:
        """The class of a value, where all that is assigned to it agrees."""
        owner = next((it for it in scope.outward() if it.is_class), None)
        if isinstance(node, ast.Name) and node.id in ("self", "cls"):
            return owner
        values = [node]
        if isinstance(node, ast.Name):
            values = next(
                (it.values[node.id] for it in scope.outward() if node.id in it.values), []
            )
        elif isinstance(node, ast.Attribute):
            holders = [owner] if owner and f".{node.attr}" in owner.values else self.all
            values = [value for it in holders for value in it.values.get(f".{node.attr}", ())]
        types = {self._made(value, scope) for value in values} - {None}
        return types.pop() if len(types) == 1 else None

    def _made(self, value: ast.expr, scope: Scope) -> Meaning:
        if isinstance(value, ast.Constant) and isinstance(value.value, str):
            return "builtins.str"
        if not isinstance(value, ast.Call):
            return LITERALS.get(type(value))
        first, *rest = ast.unparse(value.func).split(".")
        maker = self._named(first, scope)
        if isinstance(maker, str):
            maker = ".".join([maker, *rest])
            return maker if maker in CONTAINERS or is_library_class(maker) else None
        return maker if maker and maker.is_class and not rest else None


def is_library_class(qualified: str) -> bool:
    module, _, name = qualified.rpartition(".")
    if module == "builtins":
        return isinstance(getattr(builtins, name, None), type)
    return name.istitle() or (name[:1].isupper() and not name.isupper()) or module in LOWER_CASE
