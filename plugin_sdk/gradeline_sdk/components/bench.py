"""Compiles variants of the model solution, and runs a component's tests on them."""

from difflib import get_close_matches
from typing import Any

from pydantic import Field

from ..context import Context
from ..errors import GraderError
from ..files import decode, matches
from ..host import Project
from ..lazy import lazy
from ..results import TestResult, Verdict
from ..standard.language import Build, Language
from ..standard.reference_tests import ReferenceOptions, Tests, judged
from ..variants import Variant
from .code import Code, place_of
from .definitions import NAME, ComponentSyntax, Definition
from .graft import Graft
from .lending import Functions


class ComponentOptions(ReferenceOptions):
    function: str = Field(min_length=1)
    """The student's function or method, as `name` or `Class.name`."""
    uses: tuple[str, ...] | None = None
    """The model's functions that it may call. By default, none that could do its whole job."""


class Bench:
    def __init__(
        self,
        context: Context,
        language: Language[Any, Any, Any],
        syntax: ComponentSyntax,
        options: ComponentOptions,
    ) -> None:
        self.context, self.language = context, language
        self.syntax, self.options = syntax, options
        self._tests = context.assignment_files(options.tests)
        self.name = options.function.rpartition(".")[2]

    @lazy
    def compiling(self) -> Any:
        return self.context.find(self.language.compile_options)

    @lazy
    def graft(self) -> Graft:
        if (project := self.context.model) is None:
            raise GraderError("Component tests need a model solution, in solution/.")
        model = Code.read(self.context, self.syntax, project.own)
        names = Functions(model.definitions).by_name
        for wanted in (self.options.function, *(self.options.uses or ())):
            if not model.find(wanted):
                near = "".join(
                    f" Did you mean `{it}`?" for it in get_close_matches(wanted, names, 1)
                )
                raise GraderError(f"The model solution has no function `{wanted}`.{near}")
        patterns = self.language.source_patterns
        tests = [it for it in project.own if matches(it, patterns) and it not in model.texts]
        texts = (self.syntax.dialect.masked(decode(it)) for it in self._tests.values())
        return Graft(
            syntax=self.syntax,
            project=Variant(project=project).without(tests).project,
            model=model,
            targets=model.find(self.options.function),
            tested={word for text in texts for word in NAME.findall(text)},
        )

    def versions(self, code: Code) -> list[Definition]:
        return code.find(self.options.function, near=place_of(self.graft.targets[0]))

    def compile(self, variant: Variant) -> Build:
        build: Build = self.language.compile(self.context, variant.project, self.compiling)
        return build

    def run(self, project: Project, build: Build, tests: Tests) -> tuple[TestResult, ...]:
        run = self.language.reference_tests(self.context, project, build, self._tests, self.options)
        return judged(tests, run.tests, self.options)

    def passing(self, variant: Variant, tests: Tests) -> set[str]:
        build = self.compile(variant)
        found = self.run(variant.project, build, tests) if build.usable else ()
        return {id for id, it in zip(tests, found, strict=False) if it.status == Verdict.PASSED}
