"""Has coverage.py count what the student's tests ran."""

from gradeline_sdk import Context, FileCoverage, Frozen, SuiteRun

from .build import PythonBuild, sources_of
from .commands import ask


class _Counted(Frozen):
    files: list[FileCoverage]


def coverage(context: Context, build: PythonBuild, run: SuiteRun) -> list[FileCoverage]:
    sources = sources_of({path: context.files[path] for path in build.code_files()})
    return ask(context, "count", _Counted, sources=sources, traces=run.data).files
