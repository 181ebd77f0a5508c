"""Requests to the compiler service: javac and JaCoCo."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

from gradeline_sdk import Budget, Context, Frozen, ToolFailure, digest
from pydantic import BaseModel

from . import jvm
from .web_cat import support

Reply = TypeVar("Reply", bound=BaseModel)
Sources = Mapping[str, str]
"""Text by path."""
Code = Mapping[str, str]
"""Class files in base 64, by binary name."""

REQUEST_BUDGET = Budget(cpu_seconds=20, output_mb=128)


class ClassFile(Frozen):
    """See ClassFacts.java."""

    file: str
    code: str
    api: str
    privates: dict[str, str]
    supertypes: tuple[str, ...]
    uses: tuple[str, ...]
    annotations: tuple[str, ...]
    methods: tuple[str, ...]
    standalone: bool
    stateful: bool
    confined: bool


class Problem(Frozen):
    file: str
    offset: int
    code: str
    message: str


class Compiled(Frozen):
    errors: tuple[Problem, ...]
    classes: dict[str, ClassFile]


class Member(Frozen):
    """See Outline.java."""

    kind: Literal["import", "class", "method", "block", "field"]
    name: str
    owners: tuple[str, ...]
    start: int
    end: int
    body: int
    lines: tuple[int, ...]
    branches: int


class Counts(Frozen):
    """See Jacoco.java."""

    lines: tuple[tuple[int, int, int, int, int], ...]
    methods: tuple[tuple[int, int], ...]


class _Outlines(Frozen):
    files: dict[str, tuple[Member, ...]]


class _Located(Frozen):
    names: frozenset[str]


class _Instrumented(Frozen):
    classes: dict[str, str]


class _Analysis(Frozen):
    classes: dict[str, Counts]


def code_of(classes: Mapping[str, ClassFile]) -> dict[str, str]:
    return {name: facts.code for name, facts in classes.items()}


class Compiler:
    def __init__(self, context: Context, release: int | None) -> None:
        self._context = context
        self._service = jvm.service(context, "compiler")
        self._options = [*jvm.JAVAC_OPTIONS, *(["--release", str(release)] if release else [])]
        # javac keeps jars open, so a path must never stand for other content.
        jars = jvm.libraries(context)
        self._catches_exits = support.JAR in jars
        self._jars = {f"{digest({'': jar})}.jar": jar for jar in jars.values()}

    def compile(self, sources: Sources, classes: Code, *, verbose: bool = False) -> Compiled:
        """With `verbose`, an error in a call names the method instead of only the argument."""
        options = [*self._options, *(["-Xdiags:verbose"] if verbose else [])]
        compiled = self._ask("compile", Compiled, sources=sources, classes=classes, options=options)
        for name, facts in compiled.classes.items() if self._catches_exits else ():
            code = support.with_exits_caught(facts.code)
            compiled.classes[name] = facts.model_copy(update={"code": code})
        return compiled

    def outline(self, sources: Sources) -> dict[str, tuple[Member, ...]]:
        return self._ask("outline", _Outlines, sources=sources).files

    def locate(self, names: Iterable[str]) -> frozenset[str]:
        """Which of these classes the JDK, the test framework or the assignment's jars have."""
        return self._ask("locate", _Located, names=sorted(names)).names

    def instrument(self, classes: Code) -> dict[str, str]:
        return self._ask("instrument", _Instrumented, classes=classes).classes

    def analyse(self, classes: Code, probes: Iterable[str]) -> dict[str, Counts]:
        return self._ask("analyse", _Analysis, classes=classes, probes=list(probes)).classes

    def _ask(self, verb: str, reply: type[Reply], **fields: Any) -> Reply:
        jars = [*jvm.TEST_API, *self._jars]
        request = {"do": verb, "jars": jars, "classes": {}, "options": self._options, **fields}
        try:
            return self._context.ask(self._service, request, reply, self._jars, REQUEST_BUDGET)
        except ToolFailure as failure:
            raise ToolFailure(
                "The compiler ran out of time or memory on this code. "
                "Look for an enormous file, or a very deeply nested expression or type.",
                f"{failure}\n{failure.details}",
            ) from failure
