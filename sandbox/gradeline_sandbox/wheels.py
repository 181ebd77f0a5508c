"""Adds wheels to a conda prefix, without running any code of theirs."""

import platform
import tempfile
from collections.abc import Sequence

from gradeline_sdk import GraderError

from .installation import Installation

# -S keeps packages' .pth files from running. pip writes sys.executable into the scripts it makes.
PYTHON_FLAGS = ("-I", "-S")
PIP = """
import runpy, sys, sysconfig
sys.path.append(sysconfig.get_path("purelib"))
sys.executable = sys.argv.pop(1)
runpy.run_module("pip", run_name="__main__")
"""
COMPILE = """
import compileall, sysconfig
compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2)
"""


def add(installation: Installation, requirements: Sequence[str], seen_at: str, glibc: str) -> None:
    python = installation.path / "bin/python"
    pip = [str(python), *PYTHON_FLAGS, "-c", PIP, f"{seen_at}/bin/python", "--no-input"]
    minors = range(int(glibc.removeprefix("2.")), 4, -1)
    tags = [*(f"manylinux_2_{minor}" for minor in minors), "manylinux2014"]
    platforms = [f"--platform={tag}_{platform.machine()}" for tag in tags]
    wanted = ["--only-binary=:all:", "--", *map(by_name, requirements)]
    with tempfile.TemporaryDirectory(dir=installation.path) as wheels:
        installation.run([*pip, "download", "--dest", wheels, *platforms, *wanted])
        local = ["--isolated", "--no-index", "--find-links", wheels, "--no-compile"]
        installation.run([*pip, "install", *local, "--prefix", installation.path, *wanted])


def compile_modules(installation: Installation) -> None:
    """A sandbox can't write bytecode, so Python would otherwise compile at every start."""
    if (python := installation.path / "bin/python3").exists():
        installation.run([python, *PYTHON_FLAGS, "-c", COMPILE])


def by_name(requirement: str) -> str:
    """pip builds a path or an address from source, whatever --only-binary says."""
    archives = (
        ".zip",
        ".tar",
        ".gz",
        ".tgz",
        ".bz2",
        ".tbz",
        ".xz",
        ".txz",
        ".lz",
        ".tlz",
        ".lzma",
    )
    name = requirement.partition(";")[0].partition("[")[0].strip().lower()
    if not name[:1].isalnum() or name.endswith(archives) or set(requirement) & set("@/:\\"):
        raise GraderError(f"{requirement!r} is not a package's name and version, like six==1.17.0.")
    return requirement
