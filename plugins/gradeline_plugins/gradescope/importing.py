"""Makes an assignment of an autograder's zip."""

import re
from typing import Any

from gradeline_sdk import CannotImport, Files, Foreign, Imported, Importer, under

from .grading import RUN, SET_UP

DEFAULT_POINTS = 100
USUAL_FOLDERS = {"autograder", "usr", "etc", "home", "opt", "root", "srv", "var", "tmp"}
USUAL_FOLDERS |= {"bin", "sbin", "lib", "lib64", "dev", "proc", "sys", "run", "mnt", "work"}
_SOLUTION = re.compile(r"((?:(?:model|reference|sample)[ _-]?)?solutions?)/", re.IGNORECASE)
_WEIGHT = re.compile(
    rb"^\s*@(?:weight\(|partial_credit\(|GradedTest\(.*\bmax_score *=) *(\d+\.?\d*|\.\d+)",
    re.MULTILINE,
)
_CAUTIONS = (
    (
        (SET_UP,),
        rb"\b(curl|wget|git +clone|mvn|gradlew?|npm +(i|install|ci)|cargo|gem|git\+https?)\b",
        "{file} seems to download more than apt-get and pip do. That needs its hosts allowed, "
        "on the server's Policy page or with `gradeline grade --allow-network HOST`.",
    ),
    (
        (RUN,),
        rb"\b(curl|wget|git +(clone|pull|fetch)|mvn|gradlew?|npm|apt-get|pip3? +install)\b",
        "{file} seems to need the network, which it never has. Download in setup.sh.",
    ),
    (
        (RUN, SET_UP),
        rb"\b(useradd|adduser|runuser|su|sudo +-u)\s",
        "{file} uses a second user, and here there is only one. It is refused until you set "
        "`one_user = true`, which lets students' code read the autograder's files.",
    ),
    (
        (RUN, SET_UP),
        rb"\b(service|systemctl) +\w",
        "{file} starts a system service, and there are none. Start the server's program itself.",
    ),
    (
        (),
        rb"submission_metadata",
        "{file} reads submission_metadata.json, which here has no users, no earlier submissions "
        "and no real dates. Set late penalties and attempts on the assignment's pages.",
    ),
    (
        (),
        rb"@leaderboard|[\"']leaderboard[\"']",
        "There is no leaderboard. Staff see each submission's values in its report.",
    ),
)
"""The files to look in (or all), what to look for, and the remark."""


def _scripts(files: Files) -> list[str]:
    """The outermost."""
    found = [path for path in files if path.rpartition("/")[2] == RUN]
    depth = min((path.count("/") for path in found), default=0)
    return sorted(path for path in found if path.count("/") == depth)


def _convert(foreign: Foreign) -> Imported:
    script, *others = _scripts(foreign.files)
    if others:
        raise CannotImport(f"There are both {script} and {others[0]}. Give one at a time.")
    folder = script.removesuffix(RUN)
    source = under(foreign.files, folder) if folder else dict(foreign.files)
    outside = {path: it for path, it in foreign.files.items() if not path.startswith(folder)}
    solution, remarks = _solution(source, outside)
    points = round(sum(float(n) for it in source.values() for n in _WEIGHT.findall(it)), 2)
    basis = "the sum of the tests' weights" if points else "a guess"
    step: dict[str, Any] = {"use": "gradescope.autograder", "points": points or DEFAULT_POINTS}
    remarks.append(
        f"An autograder doesn't hold its maximum, so `points` is {basis}, {step['points']:g}. "
        "Make it what it was on Gradescope."
    )
    if folders := _own_folders(source):
        step["folders"] = folders
    if left := [path for path in outside if not _SOLUTION.match(path)]:
        remarks.append(f"What is outside {folder} is left out: {', '.join(left[:10])}.")
    return Imported(
        settings={"steps": [step]},
        files={f"reference/{path}": it for path, it in source.items()}
        | {f"solution/{path}": it for path, it in solution.items()},
        remarks=remarks + _cautions(source),
    )


def _solution(source: dict[str, bytes], outside: Files) -> tuple[Files, list[str]]:
    """Takes it out of the source, where students' code could read it, unless that needs it."""
    found = (match[1] for path in sorted([*outside, *source]) if (match := _SOLUTION.match(path)))
    if not (folder := next(found, None)):
        return {}, [
            "Put a model solution in solution/. Until then, a submission that crashes the "
            "autograder is a grader error and not a 0, as the fault could be the autograder's."
        ]
    if files := under(outside, folder):
        return files, []
    files, inside = under(source, folder), f"{folder}/"
    code = (it for path, it in source.items() if not path.startswith(inside) and path[-3:] != ".md")
    if any(folder.encode() in content for content in code):
        return files, [
            f"{inside} is the model solution. It also stays in reference/, which names it."
        ]
    for path in files:
        del source[inside + path]
    return files, [
        f"{inside} is the model solution, and is no longer among the autograder's files."
    ]


def _commands(script: bytes) -> bytes:
    """Without comments, and the names of packages."""
    joined = re.sub(rb"\\\r?\n", b" ", script)
    return re.sub(rb"(?m)^[ \t]*#.*|(?:(?<=\bapt)|(?<=\bapt-get)) [^;&|\n]*", b"", joined)


def _own_folders(source: Files) -> list[str]:
    scripts = b"\n".join(_commands(source.get(name, b"")) for name in (RUN, SET_UP))
    named = {name.decode() for name in re.findall(rb"[ \t>]/([A-Za-z][\w.-]*)", scripts)}
    return sorted(f"/{name}" for name in named - USUAL_FOLDERS)[:20]


def _cautions(source: Files) -> list[str]:
    remarks = []
    for names, pattern, remark in _CAUTIONS:
        texts = {name: _commands(source.get(name, b"")) for name in names} or source
        if file := next((path for path, text in texts.items() if re.search(pattern, text)), None):
            remarks.append(remark.format(file=file))
    return remarks


importer = Importer(
    kind="Gradescope autograder", recognises=lambda files: bool(_scripts(files)), convert=_convert
)
