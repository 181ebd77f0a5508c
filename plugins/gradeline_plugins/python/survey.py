"""Lists what the student's code uses, for `python.rules`."""

from gradeline_sdk import Context, Survey

from .build import PythonBuild, sources_of
from .commands import ask


def survey(context: Context, build: PythonBuild) -> Survey:
    sources = sources_of({path: context.files[path] for path in build.code_files()})
    return ask(context, "survey", Survey, sources=sources)
