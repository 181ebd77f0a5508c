"""What an administrator lets instructors' plugins and assignments install and use."""

import re
from collections.abc import Container
from fnmatch import fnmatchcase

from gradeline_sdk import Budget, Frozen, GraderError, Limits, Toolchain
from pydantic import Field

MAX_PACKAGES = 100

# A name and versions only. A channel, an address, a file or an option can't be spelled in these.
_NAME = r"\w[\w.+-]*"
_VERSIONS = r"(?:[ =<>!~][\w ,.+*|=<>!~]*)?"
_SPECS = {
    "conda": (rf"(?P<name>{_NAME}){_VERSIONS}", "numpy=2.3"),
    "pypi": (rf"(?P<name>\w[\w.-]*)(?:\[[\w,-]+\])?{_VERSIONS}", "numpy==2.3.1"),
    "maven": (rf"(?P<name>{_NAME}:{_NAME})(?::{_NAME}){{1,2}}", "junit:junit:4.13.2"),
}
_FILE = re.compile(r"\.(conda|whl|zip|tar|t?gz|t?bz2?|t?xz|t?lz|lzma|egg)(?![\w.-])", re.IGNORECASE)


class PackageRule(Frozen):
    """Patterns for names, such as `sci*`, or `org.junit.*:*` for Maven. Denial wins."""

    allow: tuple[str, ...] = ("*",)
    deny: tuple[str, ...] = ()

    def permits(self, name: str) -> bool:
        def fits(patterns: tuple[str, ...]) -> bool:
            return any(fnmatchcase(_canonical(name), _canonical(each)) for each in patterns)

        return fits(self.allow) and not fits(self.deny)


class Policy(Frozen):
    conda: PackageRule = PackageRule()
    pypi: PackageRule = PackageRule()
    maven: PackageRule = PackageRule()
    network_hosts: tuple[str, ...] = ()
    """Patterns for the hosts that an imported grader's set-up script may reach."""
    limits: Limits = Limits(memory_mb=4096, processes=2048, disk_mb=2048)
    """The most that any command may ask for."""
    budget: Budget = Budget(cpu_seconds=600, wall_seconds=3600, output_mb=256)
    """The most that an uploaded plugin may allow a command."""
    plugin_seconds: float = Field(default=30, gt=0)
    """The CPU time of an uploaded step's own code. It may stay silent five times as long."""
    step_seconds: float = Field(default=1800, gt=0)
    """The wall time after which an uploaded step may do no more."""

    def check_packages(self, toolchain: Toolchain, exempt: Container[tuple[str, str]]) -> None:
        """`exempt` has the registry and the spec of packages that are always allowed."""
        if len(wanted := packages(toolchain)) > MAX_PACKAGES:
            raise GraderError(f"A toolchain can name at most {MAX_PACKAGES} packages.")
        for registry, spec in wanted:
            pattern, example = _SPECS[registry]
            parsed = re.fullmatch(pattern, spec, re.ASCII)
            if not parsed or _FILE.search("" if registry == "maven" else spec) or ".." in spec:
                raise GraderError(
                    f"The {registry} package {spec!r:.100} should be only a name and a version, "
                    f"like {example}, with no channel, address, file or option."
                )
            rule: PackageRule = getattr(self, registry)
            if not rule.permits(parsed["name"]) and (registry, spec) not in exempt:
                raise GraderError(
                    f"The {registry} package {parsed['name']} is not allowed on this server. "
                    "An administrator can allow it."
                )

    def check_limits(self, limits: Limits) -> None:
        for name, asked in limits:
            _check(name, asked, getattr(self.limits, name))

    def check_budget(self, budget: Budget) -> None:
        _check("cpu_seconds", budget.cpu_seconds, self.budget.cpu_seconds)
        _check("wall_seconds", budget.wall_limit, self.budget.wall_limit)
        _check("output_mb", budget.output_mb, self.budget.output_mb)


def packages(toolchain: Toolchain) -> list[tuple[str, str]]:
    return [(registry, spec) for registry in _SPECS for spec in getattr(toolchain, registry)]


def _check(name: str, asked: float, most: float) -> None:
    if asked > most:
        raise GraderError(f"The step asked for {name} = {asked}. This server allows {most:g}.")


def _canonical(name: str) -> str:
    """PyPI takes `Foo_bar` and `foo.bar` for one name."""
    return re.sub(r"[-_.]+", "-", name.lower())
