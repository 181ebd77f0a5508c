"""What a module's syntax tree tells of it: its tests, imports and definitions."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
FRAMEWORKS = {"pytest", "unittest"}
FIXTURES = {"capsys", "capfd", "caplog", "monkeypatch", "tmp_path"}
TEST_FILE = re.compile(r"tests?(_.*)?|.*_tests?|conftest", re.IGNORECASE)
MAIN_CONDITIONS = {"__name__ == '__main__'", "'__main__' == __name__"}


def is_named_as_test(path: str) -> bool:
    return bool(TEST_FILE.fullmatch(PurePosixPath(path).stem))


def imports(tree: ast.Module) -> set[str]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names += [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
    return {part for name in names for part in name.split(".") if part}


def is_main_block(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) in MAIN_CONDITIONS


def top_definitions(body: list[ast.stmt]) -> Iterator[Definition]:
    """Also those under a condition, but for the main block."""
    for node in body:
        if isinstance(node, Definition):
            yield node
        elif isinstance(node, ast.If | ast.Try | ast.With) and not is_main_block(node):
            yield from top_definitions([*node.body, *getattr(node, "orelse", ())])


def test_definitions(tree: ast.Module, is_for_tests: bool) -> list[Definition]:
    """In a file that isn't plainly for tests, `test_prime(number)` is a function like any other."""
    found: list[Definition] = []
    for node in top_definitions(tree.body):
        if isinstance(node, ast.ClassDef):
            bases = [ast.unparse(base) for base in node.bases]
            methods = test_methods(node)
            is_test = any(it.endswith("TestCase") or it in [t.name for t in found] for it in bases)
            if is_for_tests:
                is_test |= node.name.startswith("Test") and bool(methods or bases)
                is_test |= bool(methods and bases)
            else:
                is_test |= node.name.startswith("Test") and any(map(_asserts, methods))
        else:
            parameters = {parameter.arg for parameter in node.args.args}
            is_plain = parameters <= FIXTURES and _asserts(node)
            is_test = _is_test_function(node) and (is_for_tests or is_plain)
        if is_test:
            found.append(node)
    return found


def test_names(definitions: list[Definition]) -> Iterator[str]:
    for node in definitions:
        if isinstance(node, ast.ClassDef) and (methods := test_methods(node)):
            yield from (f"{node.name}/{method.name}" for method in methods)
        else:
            yield node.name


def doctest_names(tree: ast.Module) -> Iterator[str]:
    return (name for name, _ in doctests(tree))


def doctests(
    node: ast.Module | Definition, name: str = ""
) -> Iterator[tuple[str, ast.Module | Definition]]:
    if re.search(r"^\s*>>> ", ast.get_docstring(node) or "", re.MULTILINE):
        yield f"doctest/{name or 'module'}", node
    if not isinstance(node, Function):
        for inner in top_definitions(node.body):
            yield from doctests(inner, f"{name}.{inner.name}".lstrip("."))


def acts(tree: ast.Module) -> bool:
    """Whether running it does more than define things."""
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr):
            if any(isinstance(part, ast.Call) for part in ast.walk(node)):
                return True
        elif not isinstance(node, Definition | ast.Import | ast.ImportFrom):
            return True
    return False


def signatures(body: list[ast.stmt], owner: str = "") -> dict[str, str]:
    """Without default values, which may be a part of the solution."""
    found: dict[str, str] = {}
    for node in body:
        if isinstance(node, ast.Assign):
            names = [owner + it.id for it in node.targets if isinstance(it, ast.Name)]
            found |= {name: name for name in names}
    for node in top_definitions(body):
        name = owner + node.name
        if isinstance(node, ast.ClassDef):
            found |= {name: f"class {name}", **signatures(node.body, f"{node.name}.")}
        else:
            given = node.args
            words = [it.arg for it in (*given.posonlyargs, *given.args)]
            words += [f"*{given.vararg.arg}"] if given.vararg else []
            words += [it.arg for it in given.kwonlyargs]
            found[name] = f"{name}({', '.join(words)})"
    return found


def words(tree: ast.Module) -> Iterator[str]:
    """Its names, docstrings and hints. Its other strings may be a hidden test's arguments."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | Definition) and (docstring := ast.get_docstring(node)):
            yield summary(docstring)
            for example in re.findall(r">>> (.*)", docstring):
                with suppress(SyntaxError):
                    yield from words(ast.parse(example))
        match node:
            case ast.Call(func=ast.Attribute(attr="hint"), args=[ast.Constant(value=str(hint))]):
                yield summary(hint)
        for field in ("id", "attr", "name", "module"):
            if isinstance(name := getattr(node, field, None), str):
                yield from name.split(".")


def summary(docstring: str) -> str:
    """Its first paragraph, on one line, without any doctest."""
    return " ".join(re.split(r"\n\s*\n|>>>", docstring.strip())[0].split())


def _is_test_function(node: Function) -> bool:
    is_fixture = any("fixture" in ast.unparse(it).partition("(")[0] for it in node.decorator_list)
    return node.name.startswith("test") and not is_fixture


def test_methods(node: ast.ClassDef) -> list[Function]:
    return [it for it in node.body if isinstance(it, Function) and _is_test_function(it)]


def _asserts(node: Function) -> bool:
    return any(isinstance(part, ast.Assert) for part in ast.walk(node))
