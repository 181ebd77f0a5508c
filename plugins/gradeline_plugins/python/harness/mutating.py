"""Builds all of a module's mutants into its tree, each behind a switch of the meter."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from . import equivalents, outline
from .compiling import Source
from .meter import METER

Node = TypeVar("Node", bound=ast.AST)
SIGNS: dict[type[ast.AST], str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.And: "and",
    ast.Or: "or",
}
OPERATORS: dict[str, Any] = {sign: operator for operator, sign in SIGNS.items()}
OTHER = {
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
    "==": "!=",
    "!=": "==",
    "in": "not in",
    "not in": "in",
    "is": "is not",
    "is not": "is",
    "and": "or",
    "or": "and",
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
    "//": "*",
    "%": "//",
    "**": "*",
    "&": "|",
    "|": "&",
    "^": "&",
    "<<": ">>",
    ">>": "<<",
}
SHIFTED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
UNRUN_FIELDS = {"annotation", "returns", "decorator_list", "pattern", "type_params", "format_spec"}
GAP = re.compile(r"(?:[\s)\\]|#.*)*")
LARGEST_NODES = 400
"""Each mutant holds a copy of its expression."""


class Change(NamedTuple):
    words: str
    node: Any
    after: ast.expr | None = None
    """What stands just before the changed operator, if the node doesn't start with it."""


class Mutator:
    def __init__(self, source: Source, mutants: list[dict[str, object]]) -> None:
        """Adds to `mutants`, whose indexes the code then has in it."""
        self._source, self._mutants = source, mutants
        self._lines = source.text.split("\n")

    def rewritten(self) -> ast.Module:
        return ast.fix_missing_locations(self._rewrite(self._source.tree, ()))

    def _rewrite(self, node: Node, above: tuple[ast.AST, ...]) -> Node:
        """Leaves the node as it is, since the mutants around it hold it."""
        if node in self._source.test_definitions or equivalents.is_unobserved(node):
            return node
        result: Any = copy.copy(node) if node._fields else node
        for field, value in ast.iter_fields(node):
            if field not in UNRUN_FIELDS and isinstance(value, ast.AST | list):
                setattr(result, field, self._inner(value, (*above, node)))
        changes = list(_changes(node, above)) if isinstance(node, ast.expr | ast.stmt) else []
        for change in changes if changes and len(list(ast.walk(node))) < LARGEST_NODES else ():
            switches = ast.Attribute(ast.Constant(METER), "on", ast.Load())
            is_on = ast.Subscript(switches, ast.Constant(len(self._mutants)), ast.Load())
            self._note(node, change, above)
            if isinstance(node, ast.stmt):
                result = ast.copy_location(ast.If(is_on, [change.node], [result]), node)
            else:
                result = ast.copy_location(ast.IfExp(is_on, change.node, result), node)
        return result  # type: ignore[no-any-return]

    def _inner(self, value: Any, above: tuple[ast.AST, ...]) -> Any:
        if isinstance(value, list):
            return [self._inner(it, above) for it in value]
        return self._rewrite(value, above) if isinstance(value, ast.AST) else value

    def _note(self, node: Any, change: Change, above: tuple[ast.AST, ...]) -> None:
        line, offset = node.lineno, node.col_offset
        if change.after:
            line, offset = change.after.end_lineno, change.after.end_col_offset
        column = len(self._lines[line - 1].encode()[:offset].decode(errors="replace"))
        while change.after and (gap := GAP.match(self._lines[line - 1], column)):
            if (column := gap.end()) < len(self._lines[line - 1]):
                break
            line, column = line + 1, 0
        routines = [it.name for it in above if isinstance(it, outline.Function)]
        place = {"file": self._source.path, "line": line, "column": column + 1}
        self._mutants.append({**place, "routine": "".join(routines[:1]), "change": change.words})


def _changes(node: ast.expr | ast.stmt, above: tuple[ast.AST, ...]) -> Iterator[Change]:
    match node:
        case ast.Compare():
            yield from _comparisons(node, above)
        case ast.BoolOp(values=[first, *_]):
            yield _swapped(node, first)
        case ast.BinOp(left=left) if not equivalents.is_idle_arithmetic(node.op, left, node.right):
            yield _swapped(node, left)
        case ast.AugAssign() if not equivalents.is_idle_arithmetic(
            node.op, node.target, node.value
        ):
            yield _swapped(node, node.target, suffix="=")
        case ast.UnaryOp(op=ast.Not()):
            yield Change("this `not` left out", ast.UnaryOp(ast.Not(), node))
        case ast.UnaryOp(op=ast.USub(), operand=operand) if not isinstance(operand, ast.Constant):
            yield Change("this `-` left out", operand)
        case ast.Constant(value=bool(value)) if not equivalents.is_setting(node, above):
            yield Change(_changed(value, not value), ast.Constant(not value))
        case ast.Constant(value=int(value) | float(value)) if not equivalents.is_setting(
            node, above
        ):
            sign = "-" if isinstance(getattr(above[-1], "op", None), ast.USub) else ""
            yield Change(_changed(f"{sign}{value}", f"{sign}{value + 1}"), ast.Constant(value + 1))
        case ast.Call(func=ast.Name(id=name)) if name in OPPOSITES:
            opposite = ast.Name(OPPOSITES[name], ast.Load())
            yield Change(_changed(name, opposite.id), _with(node, func=opposite))
        case ast.Return(value=ast.expr() as result) if not equivalents.is_plain_result(result):
            yield Change("`None` returned", ast.Return(None))
        case ast.Expr(value=ast.Call() as call) if not equivalents.is_output(call):
            yield Change(f"the call to `{equivalents.last_name(call)}` left out", ast.Pass())
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield Change("this assignment left out", ast.Pass())
    is_plain = not isinstance(node, ast.Compare | ast.UnaryOp | ast.BoolOp | ast.Constant)
    if isinstance(node, ast.expr) and is_plain and getattr(above[-1], "test", None) is node:
        yield Change("this condition reversed", ast.UnaryOp(ast.Not(), node))


def _comparisons(node: ast.Compare, above: tuple[ast.AST, ...]) -> Iterator[Change]:
    operands = [node.left, *node.comparators]
    for at, operator in enumerate(node.ops):
        sign = SIGNS[type(operator)]
        others = [OTHER[sign]]
        if sign in SHIFTED and not equivalents.has_idle_boundary(
            node, operands[at : at + 2], above
        ):
            others.append(SHIFTED[sign])
        for other in others:
            operators = [*node.ops[:at], OPERATORS[other](), *node.ops[at + 1 :]]
            yield Change(_changed(sign, other), _with(node, ops=operators), operands[at])


def _swapped(
    node: ast.BoolOp | ast.BinOp | ast.AugAssign, after: ast.expr, suffix: str = ""
) -> Change:
    sign = SIGNS[type(node.op)]
    swapped = _with(node, op=OPERATORS[OTHER[sign]]())
    return Change(_changed(sign + suffix, OTHER[sign] + suffix), swapped, after)


def _with(node: Node, **fields: object) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _changed(old: object, new: object) -> str:
    return f"`{old}` changed to `{new}`"
