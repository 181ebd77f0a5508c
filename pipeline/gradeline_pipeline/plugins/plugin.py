"""What the assignment reader and the chain need of any plugin."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from gradeline_sdk import Host, Outcome, Toolchain
from gradeline_sdk.remote.steps import Action, StepDescription
from pydantic import BaseModel

from ..errors import InvalidPlugin
from ..policy import Policy
from .manifest import Manifest


class GraderHost(Host, Protocol):
    """A step's Host, with what it takes to run a step that is not trusted."""

    policy: Policy

    @property
    def scope(self) -> str:
        """Differs for each version of a plugin in each version of an assignment."""


class Plugin(ABC):
    manifest: Manifest
    trusted: bool
    """Whether its code runs in the grader's own process."""

    @property
    @abstractmethod
    def toolchain(self) -> Toolchain: ...

    @property
    @abstractmethod
    def digest(self) -> str:
        """A hash of its files, which pin its toolchain too."""

    @property
    @abstractmethod
    def steps(self) -> Mapping[str, StepDescription]:
        """By the name that an assignment uses."""

    @abstractmethod
    def options(self, use: str) -> type[BaseModel]:
        """The model that checks a step's options."""

    def schema(self, use: str) -> dict[str, Any]:
        """The JSON Schema of a step's options."""
        return self.options(use).model_json_schema()

    @abstractmethod
    def perform(
        self, action: Action, use: str, options: Mapping[str, Any], host: GraderHost
    ) -> Outcome | None:
        """Runs a step, which gives an outcome, or prepares it, which gives none."""


def by_offered_name(
    manifest: Manifest, steps: Iterable[StepDescription]
) -> dict[str, StepDescription]:
    offered = {}
    for step in steps:
        use = manifest.offered_name(step.name)
        if not re.fullmatch(r"[a-z0-9-]+\.[a-z][a-z0-9-]{0,39}", use):
            raise InvalidPlugin(
                f"The step name {step.name!r} should be like `prefix.my-step`: "
                "small letters, digits and hyphens."
            )
        if use in offered:
            raise InvalidPlugin(f"The plugin has two steps named {use}.")
        offered[use] = step
    return offered
