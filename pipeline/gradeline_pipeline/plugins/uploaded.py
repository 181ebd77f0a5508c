"""Instructors' plugins. The grader knows them as data, and runs them only in a sandbox."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from gradeline_sdk import Files, Frozen, GraderError, Outcome, Toolchain, digest
from gradeline_sdk.remote.server import serve
from gradeline_sdk.remote.steps import Action, Offer, Request, StepDescription
from pydantic import BaseModel

from ..uploads.limits import MB
from .guard import Guard
from .guest import GuestChannel, guest_command
from .manifest import Manifest
from .plugin import GraderHost, Plugin, by_offered_name
from .schema import model_of

MAX_OUTCOME_BYTES = 20 * MB


class PluginDescription(Frozen):
    """What `check_plugin` found out. It is all that reading assignments and uploads needs."""

    digest: str
    """Of the plugin's files. It names this version for good."""
    manifest: Manifest
    toolchain: Toolchain
    offer: Offer


class UploadedPlugin(Plugin):
    trusted = False

    def __init__(self, description: PluginDescription, files: Files | None = None) -> None:
        """Only grading needs the `files`."""
        if files is not None and digest(files) != description.digest:
            raise ValueError("These are not the files that were described.")
        self.description, self.files = description, files
        self.manifest = description.manifest
        self._models: dict[str, type[BaseModel]] = {}

    @property
    def toolchain(self) -> Toolchain:
        return self.description.toolchain

    @property
    def digest(self) -> str:
        return self.description.digest

    @cached_property
    def steps(self) -> Mapping[str, StepDescription]:
        return by_offered_name(self.manifest, self.description.offer.steps)

    def options(self, use: str) -> type[BaseModel]:
        if use not in self._models:
            self._models[use] = model_of(self.schema(use))
        return self._models[use]

    def schema(self, use: str) -> dict[str, Any]:
        return self.description.offer.options[self.steps[use].name]

    def perform(
        self, action: Action, use: str, options: Mapping[str, Any], host: GraderHost
    ) -> Outcome | None:
        if self.files is None:
            raise GraderError(f"The files of the plugin {self.manifest.name} were not given.")
        command, step = guest_command(self.files, host), self.steps[use]
        if action == "prepare":
            host.warm_up(command, False)
            if not step.prepares:
                return None
        outcome: Outcome | None = serve(
            GuestChannel(host.start(command, action == "run"), host.policy, ready=action == "run"),
            Request(action=action, step=step.name, options=dict(options)),
            Outcome if action == "run" else type(None),
            host,
            Guard(host.policy, host.scope),
        )
        if outcome and len(outcome.model_dump_json()) > MAX_OUTCOME_BYTES:
            raise GraderError(f"The step's outcome is larger than {MAX_OUTCOME_BYTES // MB} MB.")
        return outcome
