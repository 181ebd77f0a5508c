"""Runs commands in sandboxes, on toolchains that it installs."""

from .cache import cache_dir
from .errors import SandboxUnavailable
from .sandbox import Sandbox
from .toolchains import install, install_jars

__all__ = ["Sandbox", "SandboxUnavailable", "cache_dir", "install", "install_jars"]
