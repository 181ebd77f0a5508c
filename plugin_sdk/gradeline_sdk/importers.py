"""How a plugin makes an assignment of another grader's files."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .files import Files


class CannotImport(Exception):
    """The files are of this kind, and the message says why they can't be used, and what to do."""


@dataclass(frozen=True, kw_only=True)
class Foreign:
    """What an instructor has brought."""

    files: Files
    """Without the folders that enclose them all."""
    prefix: str | None = None
    """The language's plugin, if the instructor named one."""


@dataclass(frozen=True, kw_only=True)
class Imported:
    settings: dict[str, Any]
    """All of `assignment.toml`. Without a title, it gets the upload's name."""
    files: Files
    """The rest of the assignment's folder."""
    remarks: list[str] = field(default_factory=list)
    """Each says what could not be carried over, or was guessed, and what to do about it."""


@dataclass(frozen=True, kw_only=True)
class Importer:
    """It runs outside any sandbox, so it reads the files and never runs them."""

    kind: str
    """Such as `Moodle VPL cases`."""
    recognises: Callable[[Files], bool]
    convert: Callable[[Foreign], Imported]
    general: bool = False
    """It yields to others, since their files may hold something of its kind too."""
