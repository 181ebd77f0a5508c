"""Runs a component's tests: once on stubs, to learn what they show, and then on each student's."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Any

from pydantic import Field

from ..base import Frozen
from ..context import Context
from ..errors import GraderError
from ..files import decode, matches
from ..host import Project
from ..lazy import lazy
from ..results import Attachment, Outcome, TestResult, Verdict, Visibility, share_passed
from ..standard.language import Build, Language
from ..standard.reference_tests import ReferenceOptions, Tests, judged, list_tests
from ..standard.shared import tally
from ..variants import Variant
from .definitions import NAME, STUBS, ComponentSyntax, Definition
from .graft import Code, Graft, place_of
from .lending import Functions, lendable

VERDICTS = {
    Verdict.FAILED: "Your function gave a wrong result.",
    Verdict.ERROR: "Your function crashed, or does not fit the instructor's code.",
    Verdict.TIMEOUT: "Your function ran out of time. Look for a loop or a recursion that never ends.",
}
"""All that a student learns of a run beside the model's code, which theirs could have read."""


class ComponentOptions(ReferenceOptions):
    function: str = Field(min_length=1)
    """The student's function or method, as `name` or `Class.name`."""
    uses: tuple[str, ...] | None = None
    """The model's functions that it may call. By default, none that could do its whole job."""


class ComponentPlan(Frozen):
    tests: Tests
    """Those that depend on the function."""
    free: frozenset[str]
    """Those that an empty function, or the starter's, passes too."""
    lent: frozenset[str]


class Bench:
    def __init__(
        self,
        context: Context,
        language: Language[Any, Any, Any],
        syntax: ComponentSyntax,
        options: ComponentOptions,
    ) -> None:
        self._context, self._language = context, language
        self._syntax, self._options = syntax, options
        self._tests = context.assignment_files(options.tests)
        self._name = options.function.rpartition(".")[2]

    def plan(self) -> ComponentPlan:
        key = f"{self._language.prefix}:{self._compiling}:{self._options.model_dump_json()}"
        return self._context.cached(key, ComponentPlan, self._make_plan)

    def grade(self) -> Outcome:
        plan, project = self.plan(), self._context.project
        student = Code.read(self._context, self._syntax, project.own)
        if not (own := self._versions(student)):
            summary = f"Your code has no `{self._name}`. Check its name, and that it is complete."
            return Outcome(fraction=0, ran=False, summary=summary, tests=self._unrun(plan))
        # Right code must pass, however little its helpers and fields are like the model's.
        whole = self._unrun(plan)
        build = self._context.find(self._language.build_type)
        if build and build.usable and self._name in self._graft.tested:
            whole = self._run(project, build, plan.tests)
        if self._share(plan, whole) == 1:
            return self._outcome(plan, whole)
        variant = self._graft.grafted(student, own, self._lent(student, plan.lent))
        build = self._compile(variant)
        found = self._run(variant.project, build, plan.tests) if build.usable else self._unrun(plan)
        if self._share(plan, whole) > self._share(plan, found):
            return self._outcome(plan, whole)
        outcome = self._outcome(plan, tuple(map(_verdict_only, found)))
        summary = outcome.summary
        if build.broken and not outcome.fraction:
            summary = (
                f"Your `{self._name}` does not compile beside the instructor's code. Mend its "
                "errors, and check that it and all that it uses have the names and types that "
                "the assignment gives."
            )
        return outcome.model_copy(
            update={"summary": summary, "attachments": _details(build, found)}
        )

    @lazy
    def _compiling(self) -> Any:
        return self._context.find(self._language.compile_options)

    @lazy
    def _graft(self) -> Graft:
        if (project := self._context.model) is None:
            raise GraderError("Component tests need a model solution, in solution/.")
        model = Code.read(self._context, self._syntax, project.own)
        names = Functions(model.definitions).by_name
        for wanted in (self._options.function, *(self._options.uses or ())):
            if not model.find(wanted):
                near = "".join(
                    f" Did you mean `{it}`?" for it in get_close_matches(wanted, names, 1)
                )
                raise GraderError(f"The model solution has no function `{wanted}`.{near}")
        patterns = self._language.source_patterns
        tests = [it for it in project.own if matches(it, patterns) and it not in model.texts]
        texts = (self._syntax.dialect.masked(decode(it)) for it in self._tests.values())
        return Graft(
            syntax=self._syntax,
            project=Variant(project=project).without(tests).project,
            model=model,
            targets=model.find(self._options.function),
            tested={word for text in texts for word in NAME.findall(text)},
        )

    def _make_plan(self) -> ComponentPlan:
        graft, stub = self._graft, self._syntax.stub
        listed = list_tests(self._language, self._context, self._options).tests
        right = {id: it for id, it in listed.items() if it.status == Verdict.PASSED}
        crashing, idle = (
            self._passing(graft.rewritten([stub(it, how) for it in graft.targets]), right)
            for how in STUBS
        )
        tests = {id: it for id, it in right.items() if id not in crashing & idle}
        if tests.keys() <= idle:
            raise GraderError(
                f"No test in {self._options.tests}/ passes with the model's `{self._name}` and "
                "fails with an empty one. Add one that does."
            )
        lent = self._model_lends(tests)
        starter = Code.read(self._context, self._syntax, self._context.assignment_files("starter"))
        if given := self._versions(starter):
            passing = idle | self._passing(graft.grafted(starter, given, lent), tests)
            idle = idle if tests.keys() <= passing else passing
        return ComponentPlan(tests=tests, free=frozenset(idle), lent=frozenset(lent))

    def _model_lends(self, tests: Tests) -> set[str]:
        if self._options.uses is not None:
            return {name.rpartition(".")[2] for name in self._options.uses}
        graft = self._graft
        lent, first = lendable(graft.model.definitions, self._name), graft.targets[0]
        for other in graft.model.definitions:
            alike = other.kind == "function" and other.signature == first.signature
            if alike and other.name in lent and place_of(other) == place_of(first):
                texts = [self._syntax.forward(first, other), *(it.text for it in graft.targets[1:])]
                if len(self._passing(graft.rewritten(texts), tests)) == len(tests):
                    lent.remove(other.name)
        return lent

    def _lent(self, student: Code, lent: Collection[str]) -> set[str]:
        """A function that only hands its job on needs the student's own code to do it."""
        if self._options.uses is not None:
            return set(lent)
        functions = Functions(student.definitions)
        return set(lent) - set(functions.delegates(self._name, {*lent, *functions.by_name}))

    def _versions(self, code: Code) -> list[Definition]:
        return code.find(self._options.function, near=place_of(self._graft.targets[0]))

    def _compile(self, variant: Variant) -> Build:
        build: Build = self._language.compile(self._context, variant.project, self._compiling)
        return build

    def _run(self, project: Project, build: Build, tests: Tests) -> tuple[TestResult, ...]:
        run = self._language.reference_tests(
            self._context, project, build, self._tests, self._options
        )
        return judged(tests, run.tests, self._options)

    def _unrun(self, plan: ComponentPlan) -> tuple[TestResult, ...]:
        return judged(plan.tests, {}, self._options)

    def _passing(self, variant: Variant, tests: Tests) -> set[str]:
        build = self._compile(variant)
        found = self._run(variant.project, build, tests) if build.usable else ()
        return {id for id, it in zip(tests, found, strict=False) if it.status == Verdict.PASSED}

    def _share(self, plan: ComponentPlan, tests: tuple[TestResult, ...]) -> float:
        passed = {
            id for id, it in zip(plan.tests, tests, strict=True) if it.status == Verdict.PASSED
        }
        return share_passed(tests) if passed - plan.free else 0

    def _outcome(self, plan: ComponentPlan, tests: tuple[TestResult, ...]) -> Outcome:
        fraction, summary = self._share(plan, tests), f"`{self._name}`: {tally(tests)}"
        if fraction < share_passed(tests):
            summary += " Those pass even before the function is written, so they earn nothing yet."
        return Outcome(fraction=fraction, summary=summary, tests=tests)


def _verdict_only(test: TestResult) -> TestResult:
    known = test.model_dump(include={"name", "status", "weight", "group", "hint"})
    return TestResult(**known, message=VERDICTS.get(test.status, ""))


def _details(build: Build, tests: Sequence[TestResult]) -> tuple[Attachment, ...]:
    lines = [f"{it.message}\n{it.source_line}" for it in build.findings if it.severity == "error"]
    lines += [f"{it.name}\n{it.message}" for it in tests if it.status != Verdict.PASSED]
    content = "\n\n".join(lines).encode(errors="replace")
    details = Attachment(name="failures.txt", content=content, visibility=Visibility.HIDDEN)
    return (details,) if lines else ()
