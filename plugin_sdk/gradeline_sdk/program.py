"""Programs that a compile step found, for later steps that run them."""

from pydantic import Field

from .base import Frozen
from .commands import Command


class Program(Frozen):
    """How to run one program. A case's arguments are appended to the command."""

    names: tuple[str, ...]
    """What an assignment may call it, such as its file, its class and their short forms."""
    command: Command
    """With its toolchain filled in, since another plugin runs it."""
    files: dict[str, bytes] = Field(default_factory=dict)
    """Its working folder."""
    executable: tuple[str, ...] = ()


class Programs(Frozen):
    """Every program of a submission, the likeliest first."""

    found: tuple[Program, ...] = ()
