"""Reads `plugin.toml`."""

from collections.abc import Callable
from typing import Annotated
from xml.etree import ElementTree

from gradeline_sdk import Frozen, Toolchain
from pydantic import Field

from ..errors import InvalidPlugin
from ..settings import SettingsError, parse_toml, validate

MANIFEST = "plugin.toml"

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]{0,39}$")]
Patterns = Annotated[tuple[Annotated[str, Field(max_length=100)], ...], Field(max_length=100)]


class FilePatterns(Frozen):
    sources: Patterns = ()
    """Code: what the report shows, and what makes an upload usable."""
    ignored: Patterns = ()
    """Dropped from uploads."""
    roots: Patterns = ()
    """Names of files and folders that mark a project's root."""


class Packages(Frozen):
    conda: tuple[str, ...] = ()
    pypi: tuple[str, ...] = ()
    pom: str | None = None
    """A file of the plugin, whose dependencies are its Maven artifacts."""


class Manifest(Frozen):
    name: Name
    version: str = Field(pattern=r"^[0-9A-Za-z][0-9A-Za-z.+-]{0,39}$")
    description: str = Field(default="", max_length=1000)
    prefixes: tuple[Name, ...] | dict[str, Name] = ()
    """For a plugin with several. A table renames those in the code to those that are used."""
    toolchain: Packages = Packages()
    files: FilePatterns = FilePatterns()

    @property
    def offered_prefixes(self) -> tuple[str, ...]:
        listed = self.prefixes.values() if isinstance(self.prefixes, dict) else self.prefixes
        return tuple(listed) or (self.name,)

    def offered_name(self, step_name: str) -> str:
        """What assignments call the step that has this name in the code."""
        prefix, _, step = step_name.rpartition(".")
        if not self.prefixes:
            return f"{self.name}.{step}"
        if prefix not in self.prefixes:
            raise InvalidPlugin(f"{MANIFEST}: `prefixes` lacks that of the step {step_name}.")
        return f"{self.prefixes[prefix]}.{step}" if isinstance(self.prefixes, dict) else step_name


def read_manifest(content: bytes) -> Manifest:
    try:
        return validate(Manifest, parse_toml(content, MANIFEST), MANIFEST)
    except SettingsError as error:
        raise InvalidPlugin(str(error)) from None


def read_toolchain(packages: Packages, read: Callable[[str], bytes]) -> Toolchain:
    """The packages, with the artifacts of the pom, which `read` fetches from the plugin."""
    try:
        maven = _artifacts(read(packages.pom)) if packages.pom else ()
    except (LookupError, OSError, ValueError, ElementTree.ParseError) as error:
        raise InvalidPlugin(f"{MANIFEST}: the pom {packages.pom} can't be read: {error}") from None
    return Toolchain(conda=packages.conda, pypi=packages.pypi, maven=maven)


def _artifacts(pom: bytes) -> tuple[str, ...]:
    parts = ("groupId", "artifactId", "version", "classifier")
    return tuple(
        ":".join(dependency.findtext("{*}" + part, "").strip() for part in parts).rstrip(":")
        for dependency in ElementTree.fromstring(pom).findall("{*}dependencies/{*}dependency")
    )
