"""The faulty solutions of a bug hunt: the instructor's own, and those made from the model."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ..base import Frozen
from ..errors import GraderError
from ..files import Files, as_utf8, decode, under
from ..host import Project
from ..variants import Variant
from .bench import Target
from .lab import Lab, spread
from .language import Subject, Work

HINT_FILES = ("hint.txt", "hint.md")
DECOY = Target(1)
CANDIDATES_FOR_EACH = 10


class Bug(Frozen):
    name: str
    target: Target
    hint: str = ""
    """The instructor's. A generated bug has none."""
    routine: str = ""
    details: str
    """For staff."""


class Bugs(Frozen):
    subjects: tuple[Subject, ...]
    """The model, a decoy, and the written bugs."""
    bugs: tuple[Bug, ...]


def gather(lab: Lab, folder: str, generated: int, reference: str) -> Bugs:
    model = lab.model()
    subjects = [lab.subject(model, mutated=generated > 0), lab.subject(_decoy(lab, model))]
    bugs = []
    for name, files in _by_folder(lab.context.assignment_files(folder), folder, lab):
        place = f"{folder.strip('/')}/{name}"
        target = Target(len(subjects))
        bugs.append(Bug(name=name, target=target, hint=_hint(files, place), details=place))
        faulty = _laid_over(lab, model.project, files, place)
        subjects.append(lab.subject(lab.instructors(faulty, f"The faulty solution {place}")))
    if generated:
        bugs += _generated(lab, model, subjects[0], generated, reference)
    if not bugs:
        raise GraderError(
            f"There are no faulty solutions. Put each in a folder of its own in {folder}/, "
            "or set `generated`."
        )
    return Bugs(subjects=tuple(subjects), bugs=tuple(bugs))


def _decoy(lab: Lab, model: Work[Any]) -> Work[Any]:
    """Behaves as the model does, from other bytes. A test that fails on it reads the code."""
    own = model.project.own
    moved = {path: b"\n\n\n" + as_utf8(own[path]) for path in model.build.sources}
    return lab.work(Variant(project=model.project).replaced(moved).project, trusted=True)


def _by_folder(files: Files, folder: str, lab: Lab) -> Iterator[tuple[str, Files]]:
    if loose := [path for path in files if "/" not in path and lab.is_source(path)]:
        raise GraderError(
            f"{folder}/{loose[0]} needs a folder of its own, as in {folder}/NAME/{loose[0]}."
        )
    for name in sorted({path.partition("/")[0] for path in files if "/" in path}):
        yield name, under(files, name)


def _hint(files: Files, place: str) -> str:
    texts = (decode(data) for path, data in sorted(files.items()) if path.lower() in HINT_FILES)
    if hint := " ".join(next(texts, "").split()):
        return hint
    raise GraderError(f"{place} needs a hint.txt, for students whose tests miss this bug.")


def _laid_over(lab: Lab, model: Project, files: Files, place: str) -> Project:
    """Each source file replaces the model's of that name, in whichever folder that is."""
    changes = {}
    for path in filter(lab.is_source, files):
        name = PurePosixPath(path).name.lower()
        namesakes = [it for it in model.own if PurePosixPath(it).name.lower() == name]
        changes[namesakes[0] if len(namesakes) == 1 else path] = files[path]
    if all(decode(model.own[it]) == decode(changes[it]) for it in changes if it in model.own):
        raise GraderError(f"{place} changes none of the model solution's source files.")
    return Variant(project=model).replaced(changes).project


def _generated(
    lab: Lab, model: Work[Any], subject: Subject, wanted: int, reference: str
) -> Iterator[Bug]:
    """Only mutants that are known to be catchable: by the model's tests, or else the reference."""
    chosen = spread(range(len(subject.mutants)), wanted * CANDIDATES_FOR_EACH)
    judgement = lab.mutation(replace(model, trusted=False), subject, chosen)
    if not judgement.hunt.caught:
        suite = lab.with_tests(model, lab.context.assignment_files(reference))
        judgement = lab.mutation(suite, subject, chosen)
    if judgement.hunt.untried:
        raise GraderError("Generating bugs ran out of time. Raise `total_seconds`.")
    if not judgement.hunt.caught:
        raise GraderError(
            "No bug could be generated, because no mutant of the model is caught by tests in "
            f"solution/ or {reference}/."
        )
    for number, target in enumerate(spread(sorted(judgement.hunt.caught), wanted), 1):
        mutant = subject.mutants[target.mutant]
        details = f"{mutant.file}, line {mutant.line}: {mutant.change}"
        yield Bug(name=f"Bug {number}", target=target, routine=mutant.routine, details=details)
