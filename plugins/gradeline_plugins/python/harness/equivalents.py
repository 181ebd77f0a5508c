"""Knows the kinds of change that no test could notice, or that none should have to."""

import ast
import re
from collections.abc import Sequence

from . import outline
from .meter import METER

ASIDE = re.compile(
    r"(?i:_*log(ger|ging)?)\.(debug|info|warn(ing)?|error|exception|critical|log|basicConfig)"
    r"|warnings\.warn|(time\.)?sleep|sys\.setrecursionlimit"
)
OUTPUT = re.compile(r"print|sys\.std(out|err)\..*|super\(\)\.__init__|.*\.(close|flush)")
UNCHECKED_METHODS = {"__hash__", "__repr__"}
SETTINGS = {"maxsize", "flush", "stacklevel", "exist_ok", "parents", "strict", "timeout"}
TEXTS = ast.JoinedStr | ast.List | ast.Tuple | ast.ListComp


def is_unobserved(node: ast.AST) -> bool:
    """Code that only words an error, logs, asserts, hashes, or starts the program."""
    match node:
        case ast.Raise() | ast.Assert() | ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return True
        case ast.FunctionDef(name=name):
            return name in UNCHECKED_METHODS
        case ast.Expr(value=ast.Call(func=called)) | ast.Call(func=called):
            is_meter = getattr(getattr(called, "value", None), "value", None) == METER
            return is_meter or bool(ASIDE.fullmatch(_dotted(called)))
    return outline.is_main_block(node) or type(node).__name__ == "TypeAlias"


def is_output(call: ast.Call) -> bool:
    return bool(OUTPUT.fullmatch(_dotted(call.func)))


def last_name(call: ast.Call) -> str:
    return _dotted(call.func).rpartition(".")[2] or "this function"


def is_plain_result(value: ast.expr) -> bool:
    """`None` in its place is the same, or as good in an `if`. A truth value is flipped instead."""
    is_constant = isinstance(value, ast.Constant) and isinstance(value.value, bool | None)
    return is_constant or (isinstance(value, ast.Name) and value.id == "NotImplemented")


def is_idle_arithmetic(operator: ast.operator, left: ast.expr, right: ast.expr) -> bool:
    """As in `x + 0`. Or it joins or repeats text, where any other operator only crashes."""
    if isinstance(operator, ast.MatMult) or any(map(_is_sequence, (left, right))):
        return True
    neutral = {ast.Add: 0, ast.Sub: 0, ast.Mult: 1, ast.Div: 1, ast.FloorDiv: 1}
    return isinstance(right, ast.Constant) and right.value == neutral.get(type(operator))


def is_setting(constant: ast.Constant, above: Sequence[ast.AST]) -> bool:
    """A constant whose exact value is no part of the code's behaviour."""
    match above[-2:]:
        case [_, ast.While()]:
            return True
        case [_, ast.keyword(arg=name)]:
            return name in SETTINGS
        case [ast.ClassDef(bases=bases), ast.Assign()]:
            return any(ast.unparse(base).endswith(("Enum", "Flag")) for base in bases)
    return isinstance(constant.value, float) and 0 < constant.value < 0.001


def has_idle_boundary(node: ast.Compare, pair: list[ast.expr], above: Sequence[ast.AST]) -> bool:
    """Whether equal operands were dealt with earlier, or come out the same both ways."""
    operands = set(map(ast.unparse, pair))
    picked: list[ast.expr]
    match above[-1]:
        case ast.IfExp(body=first, orelse=second):
            picked = [first, second]
        case ast.If(body=[ast.Assign(targets=[target], value=value)]):
            picked = [target, value]
        case ast.If(body=[ast.Return(value=ast.expr() as value)]):
            picked = [value]
        case _:
            picked = []
    same = operands | ({f"-{it}" for it in operands} if "0" in operands else set())
    if picked and set(map(ast.unparse, picked)) <= same:
        return True
    functions = [it for it in above if isinstance(it, outline.Function)]
    return any(
        isinstance(it, ast.Compare)
        and isinstance(it.ops[0], ast.Eq | ast.NotEq)
        and (it.lineno, it.col_offset) < (node.lineno, node.col_offset)
        and {ast.unparse(it.left), ast.unparse(it.comparators[0])} == operands
        for function in functions[-1:]
        for it in ast.walk(function)
    )


def _is_sequence(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_sequence(node.right) or _is_sequence(node.left)
    return isinstance(node, TEXTS) or isinstance(getattr(node, "value", None), str | bytes)


def _dotted(called: ast.expr) -> str:
    match called:
        case ast.Name(id=name):
            return name
        case ast.Attribute(value=owner, attr=name):
            return f"{_dotted(owner)}.{name}".removeprefix("self.")
        case ast.Call(func=inner):
            return f"{_dotted(inner)}()"
    return ""
