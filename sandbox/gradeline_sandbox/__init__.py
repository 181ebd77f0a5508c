"""Runs commands in sandboxes, on toolchains that it installs."""

from .cache import cache_dir
from .doctor import Check, checks
from .errors import SandboxUnavailable
from .sandbox import Sandbox
from .toolchains import install, install_jars

__all__ = [
    "Check",
    "Sandbox",
    "SandboxUnavailable",
    "cache_dir",
    "checks",
    "install",
    "install_jars",
]
