"""What a result records of the tools that gave it."""

from ..base import Frozen
from ..commands import Toolchain


class PluginPin(Frozen):
    name: str
    version: str
    digest: str
    """Of its files."""
    toolchain: Toolchain
