"""Reads an assignment's cases, and checks that each can be graded."""

import re
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any

from gradeline_sdk import Comparer, Files, Frozen, GraderError, Visibility, as_utf8, difference

from .case_files import CaseFiles, sort_into_cases
from .options import CaseOptions, ExitStatus, IoOptions

MAX_CASES = 2000


class Case(Frozen):
    name: str
    input: bytes
    arguments: tuple[str, ...]
    files: dict[str, bytes]
    output: bytes | None
    expected_files: dict[str, bytes]
    output_files: tuple[str, ...]
    """All that it should write, the expected files too."""
    exit_status: ExitStatus
    weight: float = 1
    hint: str
    visibility: Visibility
    compare: Comparer
    tolerance: float
    relative_tolerance: float
    binary: bool


class Cases(Frozen):
    """In the order of running. The more visible come first, so that no hidden one steers them."""

    all: tuple[Case, ...]


def read_cases(files: Files, options: IoOptions) -> Cases:
    found = sort_into_cases(files)
    for name, table in options.cases.items():
        if "*" not in name and table.model_fields_set & {"input", "arguments", "output"}:
            found.setdefault(name.lower(), CaseFiles(name))
    if not found:
        raise GraderError(
            f"No case was found in {options.tests}/. A case is a pair of files, such as "
            "small.in and small.out."
        )
    if len(found) > MAX_CASES:
        raise GraderError(f"{options.tests}/ has {len(found)} cases. The most is {MAX_CASES}.")
    for pattern in options.cases:
        if not any(_fits(name, pattern) for name in found):
            near = get_close_matches(pattern.lower(), found, 1)
            nearest = f" Did you mean {found[near[0]].name!r}?" if near else ""
            raise GraderError(f"No case fits {pattern!r} in `cases`.{nearest}")
    cases = sorted((_case(each, options) for each in found.values()), key=_place)
    if not any(case.weight for case in cases):
        raise GraderError(f"Every case in {options.tests}/ has weight 0.")
    for case in cases:
        _check(case, options)
    return Cases(all=tuple(cases))


def _fits(name: str, pattern: str) -> bool:
    return name.lower() == pattern.lower() or fnmatchcase(name.lower(), pattern.lower())


def _case(found: CaseFiles, options: IoOptions) -> Case:
    settings: dict[str, Any] = options.model_dump(include=set(CaseOptions.model_fields))
    # A case's own table wins over patterns, in whatever order the tables were saved.
    for pattern in sorted(options.cases, key=lambda it: ("*" not in it, len(it), it)):
        if _fits(found.name, pattern):
            settings |= options.cases[pattern].model_dump(exclude_none=True)
    read = bytes if settings["binary"] else as_utf8
    parts = {kind: read(content) for kind, content in found.parts.items()}
    for kind, key in (("in", "input"), ("out", "output"), ("args", "arguments")):
        if key in settings and kind in parts:
            raise GraderError(f"The case {found.name} has both `{key}` and a .{kind} file.")
        if isinstance(settings.get(key), str):
            parts[kind] = settings[key].encode()
    from_files = {
        "input": parts.get("in", b""),
        "output": parts.get("out"),
        "files": {path: read(content) for path, content in found.files.items()},
        "expected_files": {path: read(content) for path, content in found.expected.items()},
        "output_files": tuple(dict.fromkeys([*found.expected, *settings["output_files"]])),
    }
    defaults = {"name": found.name, "hint": found.name, "arguments": found.arguments()}
    return Case.model_validate(defaults | settings | from_files)


def _place(case: Case) -> tuple[int, list[str]]:
    """`2` comes before `10`."""
    parts = re.split(r"(\d+)", case.name.lower())
    natural = [part.zfill(20) if part.isdigit() else part for part in parts]
    return list(Visibility).index(case.visibility), natural


def _check(case: Case, options: IoOptions) -> None:
    if case.compare == Comparer.PATTERN and not options.checker:
        if options.expected == "model" and case.output is None:
            raise GraderError(f"The case {case.name} needs a pattern, which no model can supply.")
        try:
            for pattern in (case.output or b"", *case.expected_files.values()):
                difference(pattern, b"", Comparer.PATTERN)
        except GraderError as error:
            raise GraderError(f"The case {case.name}: {error}") from None
    if options.checker or options.expected == "model":
        return
    lacking = [f"expected/{path}" for path in case.output_files if path not in case.expected_files]
    if case.output is None:
        lacking.insert(0, "out")
    if lacking:
        raise GraderError(
            f"{options.tests}/{case.name}.{lacking[0]} is missing. Add it, empty if nothing should "
            'be written, or set expected = "model" to take it from the model solution.'
        )
