"""Adds wheels and bytecode to a conda prefix, without running anything that is in it.

A package may replace any file of its prefix, so the work is done by a plain Python of the same
version, installed apart.
"""

import platform
import tempfile
from pathlib import Path

from gradeline_sdk import GraderError, Toolchain

from .installation import Installation

# pip writes sys.executable into the scripts that it makes.
PIP = """
import runpy, sys
sys.executable = sys.argv.pop(1)
runpy.run_module("pip", run_name="__main__")
"""
BUILD_TOOLS = ("setuptools", "wheel")
"""What pip needs to build a source archive that names nothing else."""
COMPILE = """
import compileall, pathlib
for folder in pathlib.Path().glob("lib/python3.*"):
    if not folder.is_symlink():
        compileall.compile_dir(folder, quiet=2, workers=0)
"""


def python_version(prefix: Path) -> str | None:
    """Such as 3.13, if the prefix has Python."""
    for record in prefix.glob("conda-meta/python-3.*.json"):
        return ".".join(record.name.split("-")[1].split(".")[:2])
    return None


def add(
    installation: Installation, python: Path, toolchain: Toolchain, seen_at: str, glibc: str
) -> None:
    pip = [str(python), "-I", "-c", PIP, f"{seen_at}/bin/python", "--no-input"]
    minors = range(int(glibc.removeprefix("2.")), 4, -1)
    tags = [*(f"manylinux_2_{minor}" for minor in minors), "manylinux2014"]
    platforms = [f"--platform={tag}_{platform.machine()}" for tag in tags]
    download = [*pip, "download", "--only-binary=:all:", *platforms, "--dest"]
    names = [*map(by_name, toolchain.pypi)]
    with tempfile.TemporaryDirectory(dir=installation.path) as scratch:
        staged, wheels = Path(scratch, "staged"), Path(scratch)
        if toolchain.wheelhouse:
            wheels, listed = installation.path / "wheelhouse", Path(scratch, "with-wheels")
            program = Path(__file__).with_name("sdists.py")
            installation.run([python, "-I", program, wheels, listed, *platforms, "--", *names])
            if any(file.suffix != ".whl" for file in wheels.iterdir()):
                installation.run([*download, wheels, *BUILD_TOOLS])
            if not (names := [*map(by_name, listed.read_text().splitlines())]):
                return
        wanted = ["--only-binary=:all:", "--", *names]
        installation.run([*download, wheels, "--", *names])
        local: list[str | Path] = ["--isolated", "--no-index", "--find-links", wheels]
        local += ["--ignore-installed"]
        installation.run([*pip, "install", *local, "--no-compile", "--prefix", staged, *wanted])
        merge(staged, installation.path)


def merge(staged: Path, prefix: Path) -> None:
    """Replaces files and never writes into them: other prefixes share them by hard links."""
    for file in [path for path in staged.rglob("*") if not path.is_dir()]:
        target = prefix / file.relative_to(staged)
        if not target.parent.resolve().is_relative_to(prefix.resolve()):
            raise GraderError(f"A wheel's file {file.relative_to(staged)} leads out of its prefix.")
        for folder in reversed(target.relative_to(prefix).parents):
            (prefix / folder).mkdir(exist_ok=True)
            (prefix / folder).chmod(0o755)
        file.replace(target)


def compile_modules(installation: Installation, python: Path) -> None:
    """A sandbox can't write bytecode, so Python would otherwise compile at every start.

    That goes for the standard library too: the bytecode in its package is stale once unpacked.
    """
    installation.run([python, "-I", "-c", COMPILE])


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
