"""Toolchains in the cache: for the host's own use, and as a sandbox mounts them."""

import json
import os
import platform
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gradeline_sdk import JARS, TOOLCHAIN, Toolchain

from . import maven, wheels
from .cache import area, key_of
from .errors import SandboxUnavailable
from .installation import Installation, Installed, Progress, once

GLIBC = "2.28"
"""The C library in every sandbox. Later builds of it need newer processors."""
SYSROOTS = {"x86_64": "sysroot_linux-64", "aarch64": "sysroot_linux-aarch64"}
SYSTEM = ("bash=5.2", "coreutils=9.5")
MAVEN = Toolchain(conda=("maven=3.9.16", "openjdk=25.0.2"))


@dataclass(frozen=True)
class Mounted:
    """A toolchain that is ready for a sandbox."""

    folders: dict[str, Path]
    """By the path at which each appears."""
    stamp: str
    """Changes when any part is installed anew."""


def machine() -> str:
    if (name := platform.machine()) not in SYSROOTS:
        raise SandboxUnavailable(f"Gradeline needs an x86-64 or ARM64 machine, not {name}.")
    return name


def sysroot() -> str:
    """The C library's folder, within the small system."""
    return f"{machine()}-conda-linux-gnu/sysroot"


def install(toolchain: Toolchain, progress: Progress = None) -> Path:
    """The toolchain's conda prefix, with programs that run on the host."""
    return _prefix(toolchain, None, progress).path


def install_movable(toolchain: Toolchain, progress: Progress = None) -> Path:
    """A prefix for host programs that don't know their own path. It can move with the cache."""
    return _prefix(toolchain, TOOLCHAIN, progress).path


def install_jars(toolchain: Toolchain, progress: Progress = None) -> Installed:
    """The folder of the toolchain's Maven artifacts and their dependencies."""

    def fill(installation: Installation) -> None:
        maven.fetch(installation, toolchain.maven, install(MAVEN, progress))

    return once(toolchain.maven, "Java libraries from Maven", fill, progress)


def for_sandbox(toolchain: Toolchain, progress: Progress = None) -> Mounted:
    """The toolchain, and the small system beneath it."""
    parts = {"/usr": _system(progress)}
    if toolchain.conda or toolchain.pypi:
        parts[TOOLCHAIN] = _prefix(toolchain, TOOLCHAIN, progress)
    if toolchain.maven:
        parts[JARS] = install_jars(toolchain, progress)
    folders = {inside: part.path for inside, part in parts.items()}
    return Mounted(folders, key_of([part.stamp for part in parts.values()]))


def _prefix(toolchain: Toolchain, seen_at: str | None, progress: Progress) -> Installed:
    def fill(installation: Installation) -> None:
        _conda(installation, toolchain.conda + (("python",) if toolchain.pypi else ()), seen_at)
        version = wheels.python_version(installation.path)
        if version and (toolchain.pypi or seen_at):
            python = install(Toolchain(conda=(f"python={version}", "pip")), progress) / "bin/python"
            if toolchain.pypi:
                home = seen_at or str(installation.path)
                wheels.add(installation, python, toolchain, home, GLIBC)
            wheels.compile_modules(installation, python)

    # A prefix for the host has its own path written into it, so it can't move with the cache.
    place = seen_at or str(area("toolchains"))
    identity = (sorted(toolchain.conda), sorted(toolchain.pypi), place, GLIBC, machine())
    title = ", ".join(toolchain.conda + toolchain.pypi)
    return once(
        (*identity, "wheelhouse") if toolchain.wheelhouse else identity, title, fill, progress
    )


def _system(progress: Progress) -> Installed:
    """A /usr with a shell, coreutils, the C library, its locales and the time zones."""
    specs = (*SYSTEM, f"{SYSROOTS[machine()]}={GLIBC}")

    def fill(installation: Installation) -> None:
        _conda(installation, specs, "/usr")
        root = f"/usr/{sysroot()}"
        links = {"bin/sh": "bash", "lib64": f"{root}/lib64"}
        links["lib/locale"] = f"{root}/usr/lib/locale"
        links["lib/ld-linux-aarch64.so.1"] = f"{root}/lib64/ld-linux-aarch64.so.1"
        for name, target in links.items():
            (installation.path / name).unlink(missing_ok=True)
            (installation.path / name).symlink_to(target)

    return once(specs, "the sandbox's shell and C library", fill, progress)


def _conda(installation: Installation, specs: Sequence[str], seen_at: str | None) -> None:
    host_glibc = (os.confstr("CS_GNU_LIBC_VERSION") or "").removeprefix("glibc ")
    request = {
        "specs": specs,
        # A compiler must link against the C library that its programs will run on.
        "constraints": [f"{SYSROOTS[machine()]}<={GLIBC}"],
        "prefix": str(installation.path),
        "seen_at": seen_at or str(installation.path),
        "glibc": GLIBC if seen_at else host_glibc,
        "cache": str(area("downloads")),
    }
    program = Path(__file__).with_name("conda.py")
    installation.run([sys.executable, "-P", program, json.dumps(request)])
