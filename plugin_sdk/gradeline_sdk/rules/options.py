"""The options of the step `PREFIX.rules`."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from ..steps import Options

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Rule(Options):
    classes: tuple[Name, ...] = ()
    """Classes, by their whole name or its end. `*` stands for any text."""
    methods: tuple[Name, ...] = ()
    """Calls of methods or functions, such as `sort` or `Arrays.sort`."""
    imports: tuple[Name, ...] = ()
    """Packages or modules, with all that is in them."""
    loops: bool | tuple[Name, ...] = False
    """Any loop, or loops with these keywords, such as `while`."""
    recursion: bool = False
    """A method that calls itself, directly or through others."""
    allow: tuple[Name, ...] = ()
    """Exceptions to what the patterns in `classes`, `methods` and `imports` fit."""
    in_file: Name | None = None
    """A pattern for the files that the rule is about. By default, all but the student's tests."""
    in_method: Name | None = None
    """The method that the rule is about, such as `sum` or `Tree.sum`."""
    helpers: bool = True
    """Whether the student's methods that `in_method` calls count as a part of it."""
    hint: str = ""
    """What a student reads under the finding."""
    weight: float = Field(default=1, gt=0)

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        kinds = ("classes", "methods", "imports", "loops", "recursion", "definitions")
        if not any(getattr(self, kind, None) for kind in kinds):
            raise ValueError("a rule needs `classes`, `methods`, `imports`, `loops` or `recursion`")
        return self


class Requirement(Rule):
    definitions: tuple[Name, ...] = ()
    """Classes or methods that the student must write."""


class RulesOptions(Options):
    forbid: tuple[Rule, ...] = ()
    """Each of these is kept if the code has nothing that it names."""
    require: tuple[Requirement, ...] = ()
    """Each of these is kept if the code has everything that it names."""

    @model_validator(mode="after")
    def _has_rules(self) -> Self:
        if not (self.forbid or self.require):
            raise ValueError("add a [[steps.forbid]] or a [[steps.require]] table")
        return self
