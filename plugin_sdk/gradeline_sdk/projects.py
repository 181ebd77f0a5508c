"""What importers of plain projects with tests share, whatever the language."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from .files import Files, matches
from .importers import Imported

DATA = ("*.txt", "*.csv", "*.tsv", "*.json", "*.dat", "*.in", "data/*", "resources/*")
NOT_DATA = (".*", "*requirements*", "license*", "readme*", "target/*", "build/*", "*solution*")
_CLASSROOM = ("autograding.json", "classroom.yml", "classroom.yaml")
_MODEL = re.compile(r"(model[ _-]?)?solutions?/", re.IGNORECASE)


def from_project(
    prefix: str,
    compile_options: Mapping[str, Any],
    upload: Files,
    project: Files,
    tests: Files,
    code: Collection[str],
    extra: Files,
    remarks: Sequence[str],
) -> Imported:
    """The project's tests become reference tests, which alone make the score.

    Its code may be a finished answer, which students must not get, or only a start, which would
    make a faulty model. So it waits in a folder that has no part in grading.
    """
    files = {f"reference/{path}": content for path, content in tests.items()} | {**extra}
    model = {path[at.end() :]: path for path in code if (at := _MODEL.match(path))}
    rest = [path for path in code if path not in model.values()]
    files |= {f"solution/{name}": project[path] for name, path in model.items()}
    files |= {f"{'starter' if model else 'unsorted'}/{path}": project[path] for path in rest}
    data = [
        path
        for path in project
        if matches(path, DATA) and not matches(path, NOT_DATA) and path not in code
        if project[path] not in tests.values()
    ]
    files |= {f"data/{path}": project[path] for path in data}
    if statement := next((path for path in upload if path.lower() == "readme.md"), None):
        files["statement.md"] = upload[statement]
    remarks = [*remarks]
    if not code:
        remarks.append("It has no code. Put a model answer in solution/, to fix the list of tests.")
    elif not model:
        remarks.append(
            "Its code is in unsorted/, which is not used. Rename that to solution/ if it is a "
            "finished answer, or to starter/ if students start from it."
        )
    if data:
        remarks.append(f"Students' code can read data/, which has {', '.join(data[:10])}.")
    if classroom := [path for path in upload if matches(path, _CLASSROOM)]:
        remarks.append(
            f"The commands and points in {classroom[0]} are not used. Every test weighs the same, "
            "unless the step's `weights` say otherwise."
        )
    remarks.append(
        'Students see only hints. If they have the tests anyway, set `visibility = "visible"`.'
    )
    steps = [{"use": f"{prefix}.compile", **compile_options}, {"use": f"{prefix}.reference-tests"}]
    return Imported(settings={"points": 100, "steps": steps}, files=files, remarks=remarks)
