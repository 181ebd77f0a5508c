"""Makes subjects of Python builds, and fits a suite to them. See harness/trials.py."""

from collections.abc import Sequence
from typing import Any

from gradeline_sdk import (
    Context,
    Frozen,
    Inspection,
    Mutant,
    Rig,
    Subject,
    SuiteOptions,
    Work,
    WrittenTest,
    digest,
)

from .build import PythonBuild, doctests_of, sources_of
from .commands import ask, test_runner
from .suites import WORK


class Code(Frozen):
    """Metered modules, as the runner takes them."""

    modules: dict[str, Any]
    names: frozenset[str]
    """Of all that the modules define, and of the modules themselves."""
    routines: frozenset[str]
    mutants: tuple[Mutant, ...] = ()
    author: str = ""
    """The digest of the files that they came from."""


def inspect(context: Context, work: Work[PythonBuild]) -> Inspection:
    build = work.build
    code = [path for path, module in build.modules.items() if module.role == "code"]
    found = ask(
        context, "inspect", Inspection, sources=_texts(work), code=code, own=list(work.project.own)
    )
    return found.model_copy(update={"code_files": frozenset(build.code_files())})


def subject(context: Context, work: Work[PythonBuild], mutated: bool) -> Subject:
    own = work.build.code_files()
    code = _meter(context, work, [*own, *work.project.provided], mutated=own if mutated else ())
    kept = code.model_copy(update={"mutants": (), "author": digest(work.project.own)})
    return Subject(
        code=kept.model_dump(mode="json"),
        files=_data(work),
        mutants=code.mutants,
        routines=code.routines,
    )


def rig(
    context: Context,
    suite: Work[PythonBuild],
    tests: Sequence[WrittenTest],
    subjects: Sequence[Subject],
    options: SuiteOptions,
) -> Rig:
    build = suite.build
    codes = [Code.model_validate(it.code) for it in subjects]
    author, code_files = digest(suite.project.own), set(build.code_files())
    own = [path for path in build.modules if path not in suite.project.provided]
    is_alone = all(code.author == author for code in codes)
    # Tests that stand among the code can meet other code only in a module of their own.
    among_code = {test.file for test in tests} & code_files
    modules = _meter(context, suite, own, extracted=() if is_alone else sorted(among_code))
    request: dict[str, Any] = {
        "tests": {
            key: it
            for key, it in modules.modules.items()
            if key.removeprefix(WORK) not in code_files
        },
        "subjects": [
            {
                "modules": code.modules,
                "is_own": code.author == author,
                "lacks": sorted(modules.names - code.names) if code.author != author else [],
            }
            for code in codes
        ],
        "expected": build.expected,
    }
    runner = test_runner(context, build.options.packages, options)
    return Rig(runner, request, {**subjects[0].files, **_data(suite)})


def _meter(
    context: Context,
    work: Work[PythonBuild],
    paths: Sequence[str],
    mutated: Sequence[str] = (),
    extracted: Sequence[str] = (),
) -> Code:
    texts = _texts(work)
    chosen = [path for path in paths if path in texts]
    return ask(
        context,
        "meter",
        Code,
        sources={path: texts[path] for path in chosen},
        roles={path: work.build.modules[path].role for path in chosen},
        guarded=[] if work.trusted else [it for it in chosen if it not in work.project.provided],
        mutated=mutated,
        extracted=extracted,
    )


def _texts(work: Work[PythonBuild]) -> dict[str, str]:
    files = {**work.project.own, **work.project.provided}
    return sources_of(files) | doctests_of(files)


def _data(work: Work[PythonBuild]) -> dict[str, bytes]:
    """No source is on the disk, where a test could read which subject it runs on."""
    files = {**work.project.own, **work.project.provided}
    data = {path: content for path, content in files.items() if path not in work.build.modules}
    return data | work.project.data
