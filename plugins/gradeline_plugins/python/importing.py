"""Makes an assignment of a folder of pytest tests."""

import re
import tomllib
from contextlib import suppress
from pathlib import PurePosixPath

from gradeline_sdk import Files, Foreign, Imported, Importer, decode, matches
from gradeline_sdk.projects import from_project

TESTS = ("test_*.py", "*_test.py", "tests.py")
SUPPORT = ("conftest.py", "test/*", "tests/*")
NOT_THE_PROJECT = (".venv", "venv", "site-packages", "__pycache__", ".pytest_cache", ".github")
BUILT_IN = re.compile(r"(pytest|pytest-cov|coverage|ruff|flake8|pylint|black|mypy)(?![\w-])", re.I)
REQUIREMENT = re.compile(r"\w[\w.-]*(\[[\w,-]+\])?([ =<>!~][\w ,.*=<>!~]*)?")


def _project(files: Files) -> Files:
    return {path: it for path, it in files.items() if not matches(path, NOT_THE_PROJECT)}


def _convert(foreign: Foreign) -> Imported:
    project = _project(foreign.files)
    tests = {path: it for path, it in project.items() if matches(path, (*TESTS, *SUPPORT))}
    code = [it for it in project if it.endswith(".py") and it not in tests and it != "setup.py"]
    wanted = [each for each in _requirements(project) if not BUILT_IN.match(each)]
    packages = list(filter(REQUIREMENT.fullmatch, wanted))
    remarks = [
        f"The requirement {each} is more than a name and a version, so it is left out."
        for each in wanted
        if each not in packages
    ]
    configured = (it for it in project if PurePosixPath(it).suffix in (".ini", ".toml", ".cfg"))
    if settings := [path for path in configured if b"pytest" in project[path]]:
        remarks.append(f"pytest's settings in {', '.join(settings)} are not used.")
    options = {"packages": packages} if packages else {}
    return from_project("python", options, foreign.files, project, tests, code, {}, remarks)


def _requirements(project: Files) -> list[str]:
    lists = [
        decode(project[it]) for it in project if re.fullmatch(r"[\w-]*requirements.*\.txt", it)
    ]
    lines = [line.partition("#")[0].strip() for text in lists for line in text.splitlines()]
    with suppress(tomllib.TOMLDecodeError, KeyError, TypeError):
        lines += map(
            str, tomllib.loads(decode(project["pyproject.toml"]))["project"]["dependencies"]
        )
    return list(dict.fromkeys(filter(None, lines)))


importer = Importer(
    kind="a folder of pytest tests",
    recognises=lambda files: any(matches(path, TESTS) for path in _project(files)),
    convert=_convert,
    general=True,
)
