"""Plugins that the operator installed by entry point. They are trusted, and imported if used."""

from collections.abc import Mapping
from functools import cache, cached_property
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gradeline_sdk import Files, Host, Importer, Outcome, Step, Tokeniser, Toolchain, digest
from gradeline_sdk.remote.steps import (
    Action,
    StepDescription,
    describe,
    hooks_of,
    load_steps,
    perform,
)
from pydantic import BaseModel

from ..errors import InvalidPlugin
from .manifest import MANIFEST, read_manifest, read_toolchain
from .plugin import Plugin, by_offered_name

ENTRY_POINT_GROUP = "gradeline.plugins"


def package_folder(module: str) -> Path:
    """Found without importing the package."""
    spec = find_spec(module)
    if spec is None or not spec.submodule_search_locations:
        raise InvalidPlugin(f"The package {module} is not installed.")
    return Path(spec.submodule_search_locations[0])


def package_files(folder: Path) -> Files:
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths if path.is_file()}


@cache
def sdk_files() -> Files:
    return package_files(package_folder("gradeline_sdk"))


class InstalledPlugin(Plugin):
    trusted = True

    def __init__(self, module: str) -> None:
        self.module = module
        self.folder = package_folder(module)
        self.manifest = read_manifest((self.folder / MANIFEST).read_bytes())

    @cached_property
    def toolchain(self) -> Toolchain:
        return read_toolchain(self.manifest.toolchain, lambda n: (self.folder / n).read_bytes())

    @cached_property
    def digest(self) -> str:
        return digest(package_files(self.folder))

    @cached_property
    def _code(self) -> dict[str, Step[Any]]:
        try:
            steps = load_steps(import_module(self.module))
        except Exception as error:
            raise InvalidPlugin(
                f"The installed plugin {self.module} is broken: {error!r}"
            ) from error
        return dict(zip(by_offered_name(self.manifest, map(describe, steps)), steps, strict=True))

    @cached_property
    def steps(self) -> Mapping[str, StepDescription]:
        return {use: describe(step) for use, step in self._code.items()}

    def options(self, use: str) -> type[BaseModel]:
        model: type[BaseModel] = self._code[use].options
        return model

    def perform(
        self, action: Action, use: str, options: Mapping[str, Any], host: Host
    ) -> Outcome | None:
        return perform(self._code[use], action, options, host)


@cache
def installed_plugins() -> tuple[InstalledPlugin, ...]:
    modules = sorted({point.module for point in entry_points(group=ENTRY_POINT_GROUP)})
    return tuple(map(InstalledPlugin, modules))


@cache
def installed_tokenisers() -> tuple[Tokeniser, ...]:
    return _offered("gradeline_tokenisers")


@cache
def installed_importers() -> tuple[Importer, ...]:
    return _offered("gradeline_importers")


def _offered(hook: str) -> tuple[Any, ...]:
    """All that the installed plugins return from a hook."""
    calls = (getattr(hooks_of(import_module(it.module)), hook) for it in installed_plugins())
    return tuple(each for call in calls for offer in call() for each in offer)
