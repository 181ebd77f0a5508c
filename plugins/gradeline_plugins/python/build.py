"""Checks a project's syntax, and learns which of its files are code and which are tests."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Literal

from gradeline_sdk import Build, Context, Files, Finding, Frozen, Options, Project, decode, under
from pydantic import Field

from .commands import ask
from .explain import explain_syntax
from .tampering import remarks

SOURCES = ("*.py",)
CODING = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
DOCTEST_SUFFIXES = (".txt", ".rst", ".doctest")
DOCTEST_IMPORT = re.compile(r"^\s*>>> (from|import) ", re.MULTILINE)


class PythonCompileOptions(Options):
    packages: tuple[str, ...] = ()
    """Packages from PyPI that the code and the tests may import, such as `numpy==2.3.4`."""


class Problem(Frozen):
    kind: str
    message: str
    line: int
    column: int


class Module(Frozen):
    """What the service found in one file."""

    role: Literal["code", "tests"]
    """Tests include their helpers. Code may have tests in it too."""
    bytecode: str = ""
    problem: Problem | None = None
    tests: tuple[str, ...] = ()
    """As far as the source tells: `test`, `Class/test` or `doctest/function`."""
    imports: tuple[str, ...] = ()
    """Every part of each name that it imports."""
    acts: bool = False
    """Run as a program, it does more than define things."""
    signatures: dict[str, str] = Field(default_factory=dict)
    """Of what it defines, by `name` or `Class.name`."""
    words: frozenset[str] = frozenset()
    """In a reference test, its names, docstrings and hints."""


class Modules(Frozen):
    by_path: dict[str, Module]


class PythonBuild(Build):
    options: PythonCompileOptions
    modules: dict[str, Module]
    """The provided ones too."""
    expected: tuple[str, ...]
    """The modules and packages that the assignment is about."""
    recoded: dict[str, bytes]
    """As UTF-8, the files that were saved in another way. Concealed ones are emptied."""

    def code_files(self) -> list[str]:
        """The author's files that hold code to be tested, whether or not they compile."""
        return [path for path in self.sources if self.modules[path].role == "code"]


def compile_project(
    context: Context, project: Project, options: PythonCompileOptions
) -> PythonBuild:
    files = {**project.own, **project.provided}
    texts = sources_of(files)
    own = tuple(path for path in texts if path not in project.provided)
    expected = _expected(context)
    modules = ask(
        context,
        "compile",
        Modules,
        sources=texts | doctests_of(files),
        own=own,
        expected=expected,
    ).by_path
    code = [modules[path] for path in own if modules[path].role == "code"]
    # An empty `__init__.py` beside a broken module is nothing to test.
    filled = [module for module in code if module.problem or module.signatures or module.acts]
    return PythonBuild(
        usable=any(module.problem is None for module in filled or code),
        sources=own,
        broken=tuple(path for path in texts if modules[path].problem),
        findings=(*_findings(modules, texts), *remarks({path: texts[path] for path in own})),
        options=options,
        modules=modules,
        expected=expected,
        recoded={path: it.encode() for path, it in texts.items() if it.encode() != files[path]}
        | dict.fromkeys(project.concealed, b""),
    )


def sources_of(files: Files) -> dict[str, str]:
    """A line that names the file's encoding is made to name UTF-8, which it is from here on."""
    paths = sorted(path for path in files if path.lower().endswith(".py"))
    return {path: CODING.sub(r"\1utf-8", decode(files[path])) for path in paths}


def doctests_of(files: Files) -> dict[str, str]:
    """Each text file of doctests, as a module that has it for its docstring."""
    texts = {
        path: decode(content)
        for path, content in files.items()
        if path.lower().endswith(DOCTEST_SUFFIXES) and b">" in content
    }
    return {path: repr(text) for path, text in texts.items() if DOCTEST_IMPORT.search(text)}


class _Names(Frozen):
    names: tuple[str, ...]


def _expected(context: Context) -> tuple[str, ...]:
    """Cached, so that a regrade sees that the step depends on these and not on every file."""
    return context.cached("", _Names, lambda: _Names(names=_names_in(context))).names


def _names_in(context: Context) -> tuple[str, ...]:
    files = context.assignment_files()
    paths = [path for it in ("solution", "starter", "provided") for path in under(files, it)]
    paths += re.findall(r"[\w/]+\.py\b", decode(files.get("assignment.toml", b"")))
    modules = (PurePosixPath(path).with_suffix("") for path in paths if path.endswith(".py"))
    return tuple(sorted({part for module in modules for part in module.parts}))


def _findings(modules: Mapping[str, Module], texts: Mapping[str, str]) -> Iterator[Finding]:
    for path, text in texts.items():
        if problem := modules[path].problem:
            lines = text.split("\n")
            source_line = lines[min(problem.line, len(lines)) - 1][:1000]
            yield Finding(
                file=path,
                line=problem.line,
                column=problem.column,
                severity="error",
                rule=problem.kind,
                message=problem.message,
                explanation=explain_syntax(problem.message, source_line),
                source_line=source_line,
            )
