"""Makes an assignment of a lab's folder or tarball."""

import re
from typing import Any

from gradeline_sdk import CannotImport, Files, Foreign, Imported, Importer, decode, under

from .grading import MAKEFILE, TAR
from .lab import Lab, read_lab

DEFAULT_POINTS = 100
MAX_SECONDS = 3600
SOLUTION_FOLDERS = ("solution", "solutions", "src")
_ARCHIVE = re.compile(r"\.(tar|zip|tgz|gz|bz2|xz|jar)$", re.IGNORECASE)
_HOOKS = re.compile(rb"(?m)^\s*def +(?!assessmentInitialize)(\w+)")


def _folders(files: Files) -> list[str]:
    """The outermost that hold an autograder."""
    found = {
        path.rpartition("/")[0] for path in files if path.rpartition("/")[2] in (TAR, MAKEFILE)
    }
    depth = min((f"{each}/".lstrip("/").count("/") for each in found), default=0)
    return sorted(each for each in found if f"{each}/".lstrip("/").count("/") == depth)


def _convert(foreign: Foreign) -> Imported:
    folder, *others = _folders(foreign.files)
    if others:
        raise CannotImport(f"There are labs in both {folder} and {others[0]}. Give one at a time.")
    given = under(foreign.files, folder) if folder else foreign.files
    makefile = given.get(MAKEFILE) or given.get("Makefile")
    if not makefile or TAR not in given:
        raise CannotImport(f"It needs {TAR} and {MAKEFILE} side by side. `make` may build the tar.")
    lab, remarks = read_lab(given), []
    if not (handin := lab.general.handin_filename):
        handin = _guessed_handin(makefile)
        remarks.append(
            f"The hand-in's name, {handin}, is a guess from the Makefile. Check `handin`."
        )
    settings = _settings(lab, handin, given[TAR] + makefile, remarks)
    files = {f"reference/{TAR}": given[TAR], f"reference/{MAKEFILE}": makefile}
    files |= _for_students(lab, given)
    models = (f"{each}/{handin}" for each in SOLUTION_FOLDERS if f"{each}/{handin}" in given)
    if model := next(models, None):
        files[f"solution/{handin}"] = given[model]
        remarks.append(f"{model} is taken for the model solution.")
    else:
        remarks.append(
            f"Put a model {handin} in solution/. Until then, a submission that crashes the "
            "autograder is a grader error and not a 0, as the fault could be the autograder's."
        )
    return Imported(settings=settings, files=files, remarks=remarks + _losses(lab, given))


def _guessed_handin(makefile: bytes) -> str:
    used = re.findall(r"\b(?:cp|mv|tar|unzip) +(?:-\w+ +|[xvzf]+ +)*([\w.+-]+)", decode(makefile))
    if not (names := [name for name in used if name != TAR]):
        raise CannotImport(
            "The Makefile doesn't show what the hand-in is called. Put the lab's .yml beside it."
        )
    return str(names[0])


def _settings(lab: Lab, handin: str, autograder: bytes, remarks: list[str]) -> dict[str, Any]:
    counted = [problem for problem in lab.problems if not problem.optional]
    manual = [problem for problem in counted if problem.name.encode() not in autograder]
    # An autograder that names no problem is compressed, or builds the names.
    manual = manual if len(manual) < len(counted) else []
    points = sum(problem.max_score for problem in counted if problem not in manual)
    step: dict[str, Any] = {
        "use": "autolab.autograder",
        "points": points or DEFAULT_POINTS,
        "handin": handin,
        "total_seconds": min(lab.autograder.autograde_timeout, MAX_SECONDS),
    }
    if not lab.autograder.release_score:
        step["visibility"] = "after-release"
    if lab.problems:
        step["problems"] = {problem.name: problem.max_score for problem in lab.problems}
    if not points:
        remarks.append(
            f"No .yml gives the problems' maxima, so `points` is {DEFAULT_POINTS}. Check it."
        )
    settings: dict[str, Any] = {"title": title} if (title := lab.general.display_name) else {}
    if _ARCHIVE.search(handin):
        # Only a required archive is left packed.
        settings["required_files"] = [handin]
    if manual:
        settings["manual_points"] = sum(problem.max_score for problem in manual)
        names = ", ".join(problem.name for problem in manual)
        remarks.append(f"The autograder never names {names}, so that is now `manual_points`.")
    elif counted[1:]:
        remarks.append("If staff grade a problem by hand, move its points to `manual_points`.")
    return {**settings, "steps": [step]}


def _for_students(lab: Lab, given: Files) -> dict[str, bytes]:
    shown = (path for path in (lab.general.handout, lab.general.writeup) if path in given)
    files = {f"starter/{path.rpartition('/')[2]}": given[path] for path in shown}
    if lab.general.description:
        files["statement.md"] = lab.general.description.encode()
    return files


def _losses(lab: Lab, given: Files) -> list[str]:
    general = lab.general
    rules = {
        "dates": lab.dates,
        f"limit of {general.max_submissions} submissions": general.max_submissions > 0,
        "grace days": general.max_grace_days,
        "late penalty": lab.late_penalty,
        "version penalty": lab.version_penalty,
        "group size": general.group_size > 1,
    }
    remarks = []
    if named := [name for name, is_set in rules.items() if is_set]:
        remarks.append(f"Set these again on the assignment's pages: the {', '.join(named)}.")
    if lab.scoreboard:
        remarks.append("There is no scoreboard.")
    if image := lab.autograder.autograde_image:
        remarks.append(
            f"The image {image} is not used. gcc, g++, make, Python and Perl are there: name any "
            "other package in the step's `apt`."
        )
    for path, content in given.items():
        if re.fullmatch(r"[^/]+\.rb", path) and (hooks := _HOOKS.findall(content)):
            remarks.append(f"The hooks in {path} are not run: {b', '.join(hooks).decode()}.")
    return remarks


importer = Importer(
    kind="Autolab lab", recognises=lambda files: bool(_folders(files)), convert=_convert
)
