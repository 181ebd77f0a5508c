"""Meets a set-up's requests for Ubuntu's and PyPI's packages with a toolchain."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files

from ..commands import Toolchain
from ..errors import GraderError

ESSENTIAL = ("diffutils", "findutils", "gawk", "grep", "gzip", "sed", "socat", "tar", "which")
"""What every Ubuntu has, and what an image needs in order to be made."""


@cache
def _known() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("ubuntu.toml").read_text())


def toolchain_for(requests: Iterable[str], substitutes: Mapping[str, Sequence[str]]) -> Toolchain:
    """A request is `apt NAME` or `pypi REQUIREMENT`. The last version of a conda package wins."""
    conda, pypi = {name: name for name in ESSENTIAL}, set()
    plain: dict[str, str] = {}
    for request in requests:
        kind, _, name = request.partition(" ")
        for spec in substitutes.get(name, _specs(name)) if kind == "apt" else [request]:
            if spec.startswith("pypi "):
                pypi.add(spec.removeprefix("pypi "))
            else:
                # `python3-pip` after `python3.12` is no request for the default Python.
                chosen = conda if re.search(r"[-.]\d", name) or name in substitutes else plain
                chosen[re.split(r"[ =<>!~]", spec)[0]] = spec
    specs = sorted((plain | conda).values())
    return Toolchain(conda=tuple(specs), pypi=tuple(sorted(pypi)), wheelhouse=bool(pypi))


def _specs(name: str) -> list[str]:
    for pattern, specs in _known().items():
        if found := re.fullmatch(pattern, name):
            return [found.expand(spec) for spec in specs]
    return [name]


def not_installed(
    error: GraderError, requests: Iterable[str], substitutes: Mapping[str, Sequence[str]]
) -> GraderError:
    """The installer's complaint, with what to do about the packages that were only guessed at."""
    names = (each.removeprefix("apt ") for each in requests if each.startswith("apt "))
    guessed = [name for name in names if _specs(name) == [name] and name not in substitutes]
    title, _, complaint = str(error).partition("\n")
    named = [name for name in guessed if name in re.findall(r"[\w+-]+(?:\.\w+)*", complaint)]
    if not (named and title.startswith("Could not install")):
        return error
    return GraderError(
        f"Ubuntu's packages are met from conda-forge, where {', '.join(named)} may have another "
        f'name. Give it in the step, as `substitutes = {{"{named[0]}" = ["NAME"]}}`, or give an '
        f"empty list if the package isn't needed.\n{error}"
    )
