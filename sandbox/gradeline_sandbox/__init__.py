"""Runs commands in sandboxes, on toolchains that it installs."""

from .cache import cache_dir
from .doctor import Check, checks
from .errors import SandboxUnavailable
from .npm import NpmPackages
from .sandbox import Sandbox
from .terminal import Terminal
from .toolchains import install, install_jars

__all__ = [
    "Check",
    "NpmPackages",
    "Sandbox",
    "SandboxUnavailable",
    "Terminal",
    "cache_dir",
    "checks",
    "install",
    "install_jars",
]
