"""Finds the model's mutants that the reference tests miss."""

from collections.abc import Iterable

from ..base import Frozen
from ..quality.lab import Lab, spread
from ..variants import Variant

MOST_MUTANTS = 400


class Survivor(Frozen):
    file: str
    line: int
    column: int | None = None
    change: str


class Survival(Frozen):
    tried: int = 0
    survivors: tuple[Survivor, ...] = ()


def survival(lab: Lab, folders: Iterable[str]) -> Survival:
    """For a step that is grading the model. Each folder of tests meets what the last one left."""
    model, variant = lab.model(), lab.context.find(Variant)
    subject = lab.subject(model, mutated=True)
    places: dict[int, Survivor] = {}
    for index, it in enumerate(subject.mutants):
        if origin := variant.origin(it.file, it.line) if variant else it:
            places[index] = Survivor(
                file=origin.file,
                line=origin.line,
                column=None if variant else it.column,
                change=it.change,
            )
    left = spread(list(places), MOST_MUTANTS)
    tried = len(left)
    for folder in folders:
        suite = lab.with_tests(model, lab.context.assignment_files(folder))
        judgement = lab.mutation(suite, subject, left)
        if not judgement.vetting.checks:
            return Survival()
        found = judgement.hunt
        tried -= len(found.untried)
        left = sorted(it.mutant for it in found.missed | found.unreached)
    return Survival(tried=tried, survivors=tuple(places[index] for index in left))
