"""Makes an assignment of a VPL activity's files."""

import re
from collections import Counter
from pathlib import PurePosixPath

from gradeline_sdk import CannotImport, Files, Foreign, GraderError, Imported, Importer

from .cases import Case, read_cases
from .grading import CASES, usable_cases

LANGUAGES = {".py": "python", ".java": "java", ".c": "c", ".cpp": "cpp", ".cc": "cpp"}
SOURCES = {*LANGUAGES, ".h", ".hpp"}
_STARTER = re.compile(r"(requested|required|starter)[ _-]?(files)?/", re.IGNORECASE)


def _case_files(files: Files) -> list[str]:
    return [path for path in files if re.search(r"evaluate\.cases(\.txt)?$", path, re.IGNORECASE)]


def _convert(foreign: Foreign) -> Imported:
    path, *others = _case_files(foreign.files)
    if others:
        raise CannotImport(f"There are both {path} and {others[0]}. Give one activity at a time.")
    try:
        every = read_cases(foreign.files[path])
        variation = next((case.variation for case in every if case.variation), "")
        cases = usable_cases(foreign.files[path], variation)
    except GraderError as error:
        raise CannotImport(f"{path}: {error}") from None
    files, remarks = _laid_out({it: data for it, data in foreign.files.items() if it != path})
    maximum = _maximum(cases)
    step = {
        "use": "vpl.cases",
        "points": maximum,
        "maximum_grade": maximum,
        "visibility": "visible",
    }
    remarks.append(
        f"The cases don't hold the activity's maximum grade. If it is not {maximum}, change "
        "`points` and `maximum_grade`."
    )
    if variation:
        step["variation"] = variation
        remarks.append(f"Everyone gets the variation {variation}. Make an assignment for each.")
    if lenient := [case.title for case in cases if case.outputs and case.exit_code is not None]:
        remarks.append(f"As in VPL, the right exit code alone passes: {', '.join(lenient)}.")
    required = [it.removeprefix("starter/") for it in files if it.startswith("starter/")]
    settings = {"required_files": required} if required else {}
    return Imported(
        settings={**settings, "steps": [{"use": f"{_language(foreign)}.compile"}, step]},
        files={**files, f"reference/{CASES}": foreign.files[path]},
        remarks=remarks,
    )


def _laid_out(files: Files) -> tuple[dict[str, bytes], list[str]]:
    laid, remarks = {}, []
    for path, content in files.items():
        name = PurePosixPath(path)
        if starter := _STARTER.search(path):
            laid[f"starter/{path[starter.end() :]}"] = content
        elif name.suffix == ".sh":
            remarks += [f"{path} is left out, as scripts are not run."] * bool(content.strip())
        elif name.stem.lower() in ("readme", "description") and name.suffix in (".md", ".txt"):
            laid["statement.md"] = content
        elif name.suffix.lower() in SOURCES:
            laid[f"solution/{path.removeprefix('solution/')}"] = content
        else:
            laid["data/" + re.sub(r"(?i)^execution[ _-]?files/", "", path)] = content
    for folder, advice in (
        ("solution/", "Move any that should join every submission to provided/."),
        ("data/", "Students' programs can read these, so remove any that are secret."),
    ):
        if names := [it.removeprefix(folder) for it in laid if it.startswith(folder)]:
            remarks.append(f"{folder} now has {', '.join(names[:10])}. {advice}")
    return laid, remarks


def _maximum(cases: list[Case]) -> int:
    points = [case.reduction or 0 for case in cases if not case.is_percent]
    return 100 if max(points, default=0) > 10 or round(sum(points)) == 100 else 10


def _language(foreign: Foreign) -> str:
    suffixes = Counter(PurePosixPath(path).suffix.lower() for path in foreign.files)
    found = [LANGUAGES[suffix] for suffix, _ in suffixes.most_common() if suffix in LANGUAGES]
    if not (language := foreign.prefix or next(iter(found), None)):
        raise CannotImport(
            "The cases don't say which language students write in. Put a solution in Python, Java, "
            "C or C++ beside them, or give the command an option such as `--plugin python`."
        )
    return language


importer = Importer(
    kind="Moodle VPL cases", recognises=lambda files: bool(_case_files(files)), convert=_convert
)
