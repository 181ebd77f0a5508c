"""What is particular to component tests in C."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from gradeline_sdk import ComponentSyntax, Context, Definition, Files, Stub, split_list

from .fragments import DIALECT, KEYWORDS
from .text import WORD, Item, Text, read
from .tree import HEADERS, Tree, file_name, has_suffix, includes, is_standard, sources_of

_FUNCTION_START = re.compile(r"^\w[\w \t*]*[ \t*]\w+\s*\([^;{}]*\)\s*\{", re.MULTILINE)
_STORAGE = re.compile(r"\b(?:static|extern|inline|const|register|restrict)\b")
_TYPE_NAMES = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*[{;]")


def _code(files: Files) -> dict[str, str]:
    tree = Tree(sources_of(files))
    return {
        path: text.written
        for path, text in tree.texts.items()
        if has_suffix(path, ("*.c", *HEADERS)) and not tree.framework(path)
    }


def _outline(context: Context, texts: Mapping[str, str]) -> Iterator[Definition]:
    provided = set(map(file_name, context.project.provided))
    for path, written in texts.items():
        text = read(written)
        found = [*_directives(path, text, provided)]
        for start, end in pairwise([0, *_fresh_starts(text), len(written)]):
            for item in Text(text.code[start:end]).items:
                found += _definitions(path, text, item, start)
        functions = [it for it in found if it.kind == "function"]
        outside = (it for it in found if not any(it != f and f.holds(it) for f in functions))
        yield from sorted(outside, key=lambda it: it.start)


def _fresh_starts(text: Text) -> list[int]:
    """Where functions seem to start, if a missing bracket would run them together."""
    if all(text.code.count(opener) == text.code.count(closer) for opener, closer in ("{}", "()")):
        return []
    return [found.start() for found in _FUNCTION_START.finditer(text.code)]


def _directives(path: str, text: Text, provided: set[str]) -> Iterator[Definition]:
    for include in includes(text):
        if is_standard(include.target) or file_name(include.target) in provided:
            written = text.written[slice(*include.span)]
            start = include.span.start
            yield Definition(kind="import", name="", file=path, start=start, text=written, code="")
    for directive in text.directives:
        if named := re.match(r"\s*#\s*define\s+(\w+)", directive[0]):
            written = text.written[slice(*directive.span())]
            yield Definition(
                kind="value",
                name=named[1],
                file=path,
                start=directive.start(),
                text=written,
                code=directive[0],
                signature="".join(written.split()),
            )


def _definitions(path: str, text: Text, item: Item, offset: int) -> Iterator[Definition]:
    start, end = item.start + offset, item.end + offset
    code = text.masked[start:end]
    define = partial(Definition, file=path, start=start, text=text.written[start:end], code=code)
    is_prototype = not item.has_body and re.fullmatch(
        r"[\w\s*]+\([^*].*\)|.*\w\s*\(\)", item.head, re.S
    )
    if item.is_function or (is_prototype and "typedef" not in item.head):
        result, _, inside = item.head.partition("(")
        parameters = [it for it in split_list(inside.rpartition(")")[0]) if it != "void"]
        names = [_declared(it) for it in parameters]
        types = [_type(*it) for it in [(result, item.name), *zip(parameters, names, strict=True)]]
        yield define(
            kind="function" if item.is_function else "prototype",
            name=item.name,
            body=code.find("{") if item.is_function else len(code),
            signature=",".join(types),
            parameters=tuple(names),
        )
        return
    outside = re.sub(r"(?s)\{.*\}", " ", code).rstrip("; \n")
    is_constant = "const" in outside.partition("=")[0].split()
    for name in _TYPE_NAMES.findall(code):
        yield define(kind="class", name=name)
    for constants in re.findall(r"\benum\b[\w\s]*\{([^}]*)\}", code):
        yield from (define(kind="class", name=_declared(it)) for it in split_list(constants))
    declarators = split_list(outside)
    for declarator in declarators:
        name = _declared(declarator)
        if "typedef" in outside.split():
            yield define(kind="class", name=name)
        elif name and name not in _TYPE_NAMES.findall(code):
            # The type stands before the first of the names that are declared together.
            first = _type(declarators[0].partition("=")[0], _declared(declarators[0]))
            base = "" if declarator is declarators[0] else re.split(r"\W", first)[0]
            kind = base + _type(declarator.partition("=")[0], name)
            value = "".join(text.written[start:end].partition("=")[2].split()) * is_constant
            yield define(kind="value", name=name, signature=kind + value)


def _declared(declarator: str) -> str:
    if pointer := re.search(r"\(\s*\*\s*(\w+)", declarator.partition("=")[0]):
        return pointer[1]
    words = WORD.findall(re.split(r"[=\[]", declarator)[0])
    return words[-1] if words and words[-1] not in KEYWORDS else ""


def _type(declarator: str, name: str) -> str:
    unnamed = re.sub(rf"\b{name}\b", "", _STORAGE.sub("", declarator))
    return "".join(unnamed.split()).replace("[]", "*")


def _head(function: Definition) -> str:
    return function.text[: function.body]


def _stub(function: Definition, how: Stub) -> str:
    call = f"{function.name}({', '.join(function.parameters)})"
    idle = (
        "" if function.signature.split(",")[0] == "void" else f"return (__typeof__({call})){{0}};"
    )
    return f"{_head(function)}{{ {'__builtin_trap();' if how == 'crash' else idle} }}"


def _forward(function: Definition, other: Definition) -> str:
    call = f"{other.name}({', '.join(function.parameters)})"
    returning = "" if function.signature.split(",")[0] == "void" else "return "
    return f"{_head(other)};\n{_head(function)}{{ {returning}{call}; }}"


COMPONENT_SYNTAX = ComponentSyntax(
    dialect=DIALECT,
    code=_code,
    outline=_outline,
    stub=_stub,
    forward=_forward,
    prototype=lambda function: f"{_head(function)};",
)
