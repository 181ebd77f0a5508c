"""What a language supplies so that any suite can be run on any code, and on its mutants."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, Protocol

from pydantic import Field, JsonValue

from ..base import Frozen
from ..commands import Command
from ..context import Context
from ..files import Files
from ..host import Project
from ..standard.language import Built, Compiling
from ..suite import SuiteOptions


@dataclass(frozen=True)
class Work(Generic[Built]):
    """A compiled project: someone's code, with their tests."""

    project: Project
    build: Built
    trusted: bool = False
    """It is the instructor's, and so may look inside the program that runs it."""


class Helper(Frozen):
    """A method or function in test code."""

    name: str
    asserts: bool
    """Whether it has an assertion of its own that can fail a test."""
    calls: frozenset[str] = frozenset()


class WrittenTest(Helper):
    """A test as its source shows it. All the cases that it makes at run time are one test."""

    id: str
    group: str
    file: str
    line: int


class Smell(Frozen):
    rule: Literal["NoAssertion", "AssertionCannotFail", "SwallowedException"]
    file: str
    line: int


class Inspection(Frozen):
    """What the source tells of an author's tests. None of it comes from running them."""

    tests: tuple[WrittenTest, ...] = ()
    helpers: tuple[Helper, ...] = ()
    """Those in provided files too."""
    smells: tuple[Smell, ...] = ()
    """Other than a missing assertion, which follows from the rest."""
    code_files: frozenset[str] = frozenset()
    """The author's files that hold code to be tested, whether or not they compile."""

    def asserting(self) -> frozenset[str]:
        """The ids of the tests that reach an assertion, if only through helpers."""
        names: set[str] = set()
        while more := {it.name for it in self.helpers if it.asserts or it.calls & names} - names:
            names |= more
        return frozenset(it.id for it in self.tests if it.asserts or it.calls & names)


class Mutant(Frozen):
    """One small change to the code."""

    file: str
    line: int
    column: int
    routine: str
    """The method or function that it is in, if any."""
    change: str
    """Completes "With … here", as "`<` changed to `<=`" does."""


class Subject(Frozen):
    """Code without its tests, made to count its steps. It holds all its mutants, switched off."""

    code: JsonValue
    """In the language's own form."""
    files: dict[str, bytes] = Field(default_factory=dict)
    """What it needs in the working folder. No source file is among them."""
    mutants: tuple[Mutant, ...] = ()
    """The runner knows each by its index."""
    routines: frozenset[str] = frozenset()
    """The names of its methods and functions."""


@dataclass(frozen=True)
class Rig:
    """One suite, ready to run on some subjects. `bench` describes what the runner must do."""

    runner: Command
    request: JsonValue
    files: Files


class Testable(Protocol[Built, Compiling]):
    prefix: str
    source_patterns: tuple[str, ...]
    build_type: type[Built]
    compile_options: type[Compiling]

    def compile(self, context: Context, project: Project, options: Compiling) -> Built: ...

    def prepare_runner(self, context: Context, options: SuiteOptions) -> None: ...

    def inspect(self, context: Context, work: Work[Built]) -> Inspection:
        """Lists the author's own tests that compile and are not disabled."""

    def subject(self, context: Context, work: Work[Built], mutated: bool) -> Subject:
        """The author's code and the provided code. Only the author's gets mutants."""

    def rig(
        self,
        context: Context,
        suite: Work[Built],
        tests: Sequence[WrittenTest],
        subjects: Sequence[Subject],
        options: SuiteOptions,
    ) -> Rig:
        """Fits one author's tests to each subject, which may be anyone's code."""
