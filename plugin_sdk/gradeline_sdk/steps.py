"""How a plugin declares its steps, and the hook through which it offers them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_type_hints

import pluggy
from pydantic import BaseModel, ConfigDict

from .base import Frozen
from .context import Context
from .importers import Importer
from .results import Factor, Outcome
from .tokens import Tokeniser

if TYPE_CHECKING:
    from .examining.examiner import Examiner

hookspec = pluggy.HookspecMarker("gradeline")
hookimpl = pluggy.HookimplMarker("gradeline")


class Options(Frozen):
    """A step's keys in `assignment.toml`. The docstring under each field describes it."""

    model_config = ConfigDict(use_attribute_docstrings=True)


StepOptions = TypeVar("StepOptions", bound=Options)


@dataclass(frozen=True, kw_only=True)
class Step(Generic[StepOptions]):
    """One thing that an assignment can `use`."""

    name: str
    """`prefix.step`"""
    title: str
    """Its heading in the report."""
    description: str = ""
    options: type[StepOptions]
    run: Callable[[Context, StepOptions], Outcome]
    factor: Factor | None = None
    """What it feeds, unless the assignment gives it points."""
    publishes: tuple[type[BaseModel], ...] = ()
    needs: tuple[type[BaseModel], ...] = ()
    """An assignment is invalid unless earlier steps publish these."""
    prepare: Callable[[Context, StepOptions], None] | None = None
    """Builds and starts what `run` will need, before there is a submission."""


def step(
    name: str,
    *,
    factor: Factor | None = None,
    publishes: tuple[type[BaseModel], ...] = (),
    needs: tuple[type[BaseModel], ...] = (),
) -> Callable[[Callable[[Context, StepOptions], Outcome]], Step[StepOptions]]:
    """Makes a step of a function of the context and the options.

    The docstring's first line is its title and the rest its description. The annotation of the
    second parameter gives its options.
    """

    def declare(run: Callable[[Context, StepOptions], Outcome]) -> Step[StepOptions]:
        title, _, description = (inspect.getdoc(run) or name).partition("\n")
        _, parameter = inspect.signature(run).parameters
        return Step(
            name=name,
            title=title.rstrip("."),
            description=description.strip(),
            options=get_type_hints(run).get(parameter, Options),
            run=run,
            factor=factor,
            publishes=publishes,
            needs=needs,
        )

    return declare


class Hooks:
    """What a plugin's `__init__.py` can implement, each marked with `@hookimpl`."""

    @hookspec
    def gradeline_steps(self) -> list[Step[Any]]:
        """The steps that this plugin offers."""
        raise NotImplementedError

    @hookspec
    def gradeline_tokenisers(self) -> list[Tokeniser]:
        """How to read its languages when submissions are compared. Only if it is installed."""
        raise NotImplementedError

    @hookspec
    def gradeline_importers(self) -> list[Importer]:
        """The other graders' files that it can make assignments of. Only if it is installed."""
        raise NotImplementedError

    @hookspec
    def gradeline_examiners(self) -> "list[Examiner]":
        """How its languages' reference tests are checked and audited. Only if it is installed."""
        raise NotImplementedError
