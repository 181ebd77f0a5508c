"""What is particular to component tests in Java."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

from gradeline_sdk import ComponentSyntax, Context, Definition, Files, Stub, split_list

from .compiler import Compiler, Member
from .fragments import DIALECT
from .text import NAME, masked, sources_of, uses_junit

_MODIFIERS = re.compile(
    r"@[\w.]+(?:\s*\([^()]*\))?|\b(?:public|protected|private|final|synchronized)\b"
)
_NOTHING = {"void": "", "boolean": "return false;"} | dict.fromkeys(
    ("byte", "short", "char", "int", "long", "float", "double"), "return 0;"
)


def _code(files: Files) -> dict[str, str]:
    return {path: text for path, text in sources_of(files).items() if not uses_junit(text)}


def _outline(context: Context, texts: Mapping[str, str]) -> Iterator[Definition]:
    for path, members in Compiler(context, None).outline(texts).items() if texts else ():
        code = masked(texts[path])
        for member in members:
            # Fields that are declared together go together.
            end = max(it.end for it in members if it.start == member.start)
            if member.start < end:
                yield _definition(path, texts[path], code, member.model_copy(update={"end": end}))


def _definition(path: str, text: str, masked_text: str, member: Member) -> Definition:
    start, code = member.start, masked_text[member.start : member.end]
    written = text[start : member.end]
    define = partial(
        Definition, owner=".".join(member.owners), file=path, start=start, text=written, code=code
    )
    bare = _MODIFIERS.sub(lambda found: " " * len(found[0]), code)
    match member.kind:
        case "import":
            return define(kind="import", name=code.rpartition(".")[2].strip("*; \n"))
        case "class":
            return define(kind="class", name=member.name)
        case "block":
            return define(kind="value", name="")
        case "field":
            is_constant = {"static", "final"} <= set(code.split())
            value = written.partition("=")[2] * is_constant
            # The type stands before the first of the names that are declared together.
            kind = re.sub(
                rf"{NAME}([\s\[\]]*)$",
                r"\1",
                "".join(split_list(re.split("[=;]", bare)[0], "<>")[:1]),
            )
            signature = "".join((kind + value).split())
            return define(kind="value", name=member.name, signature=signature)
    name = member.owners[-1] if member.name == "<init>" else member.name
    before, _, after = bare.partition("(")
    parameters = split_list(after.partition(")")[0], "<>")
    names = ["".join(re.findall(NAME, it)[-1:]) for it in parameters]
    types = [
        "".join(re.sub(rf"(?<![\w$]){re.escape(word)}(?![\w$])", "", it).split())
        for word, it in [(name, before), *zip(names, parameters, strict=True)]
    ]
    return define(
        kind="function",
        name=name,
        body=bare.find("{") if "{" in bare else len(code),
        signature=",".join(types),
        parameters=tuple(names),
    )


def _idle(function: Definition) -> str:
    head = _MODIFIERS.sub(" ", function.code[: function.body]).partition("(")[0]
    words = head.replace("[", " [").split()[:-1]
    return _NOTHING.get(words[-1], "return null;") if words else ""


def _with_body(function: Definition, body: str) -> str:
    return f"{function.text[: function.body]}{{ {body} }}"


def _stub(function: Definition, how: Stub) -> str:
    return _with_body(function, "throw new Error();" if how == "crash" else _idle(function))


def _forward(function: Definition, other: Definition) -> str:
    call = f"{other.name}({', '.join(function.parameters)});"
    return _with_body(function, f"return {call}" if _idle(function) else call)


COMPONENT_SYNTAX = ComponentSyntax(
    dialect=DIALECT, code=_code, outline=_outline, stub=_stub, forward=_forward
)
