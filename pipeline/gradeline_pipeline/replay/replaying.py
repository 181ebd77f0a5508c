"""Sets an assignment up as a bundle records it: its seeds, and its versions of packages."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib.metadata import version

from gradeline_sdk import Command, Outcome, Toolchain
from gradeline_sdk.examining.conditions import DEFAULT_SEED, SEED_VARIABLE

from ..assignments.assignment import Assignment, ChainStep
from ..host import StepHost
from ..rehearsals.diverting import Relay, diverted, run_step
from ..rehearsals.steps import settings_of
from .bundle import Record

REGISTRIES = ("conda", "pypi", "maven")


def as_recorded(assignment: Assignment, record: Record) -> Assignment:
    """Each step gets the seed that it drew, and the versions of packages that it had."""
    seeds = {index: it.seed for index, it in enumerate(record.verdicts.steps)}
    steps = tuple(
        replace(step, options={**step.options, "seed": seeds[index]})
        if seeds.get(index) is not None and "seed" in settings_of(step)
        else step
        for index, step in enumerate(assignment.steps)
    )
    seeded, swaps = replace(assignment, steps=steps), _swaps(assignment, record)

    def perform(index: int, step: ChainStep, host: StepHost) -> Outcome | None:
        return run_step(step, _Pinned(host, step.plugin.toolchain, swaps))

    return diverted(seeded, perform) if swaps else seeded


def variables(record: Record) -> dict[str, str]:
    return {} if record.seed == DEFAULT_SEED else {SEED_VARIABLE: str(record.seed)}


def departures(assignment: Assignment, record: Record) -> Iterator[str]:
    """What is not as it was, and so may explain other verdicts."""
    if record.masked:
        yield "Names were taken out of the submission, because grading is blind."
    if record.gradeline != (here := version("gradeline")):
        yield f"The bundle comes from Gradeline {record.gradeline}, and this is {here}."
    if assignment.steps and not record.plugins:
        yield "The result does not record which versions of plugins gave it."
    pins = {it.name: it for it in record.plugins}
    for plugin in assignment.plugins:
        if (pin := pins.get(plugin.manifest.name)) and pin.digest != plugin.digest:
            yield (
                f"The code of the plugin {pin.name} here (version {plugin.manifest.version}) is "
                f"not that which gave the result (version {pin.version})."
            )


def _swaps(assignment: Assignment, record: Record) -> dict[str, str]:
    """The recorded spec of each package for which this machine's plugins name another."""
    pins = {it.name: it.toolchain for it in record.plugins}
    swaps = {}
    for plugin in (it for it in assignment.plugins if it.manifest.name in pins):
        for registry in REGISTRIES:
            recorded = {_name(it): it for it in getattr(pins[plugin.manifest.name], registry)}
            for spec in getattr(plugin.toolchain, registry):
                if recorded.get(_name(spec), spec) != spec:
                    swaps[spec] = recorded[_name(spec)]
    return swaps


def _name(spec: str) -> tuple[str, ...]:
    """A Maven artifact's version is the third of its parts."""
    parts = spec.split(":")
    return (*parts[:2], *parts[3:]) if parts[1:] else (re.split(r"[ =<>!~]", spec)[0],)


class _Pinned(Relay):
    def __init__(self, host: StepHost, own: Toolchain, swaps: Mapping[str, str]) -> None:
        super().__init__(host)
        self._own, self._swaps = own, swaps

    def altered(self, command: Command) -> Command:
        """The host holds what results to its policy, as it is no longer the plugin's own."""
        toolchain = command.toolchain or self._own
        specs = {
            registry: tuple(self._swaps.get(it, it) for it in getattr(toolchain, registry))
            for registry in REGISTRIES
        }
        return command.model_copy(update={"toolchain": toolchain.model_copy(update=specs)})
