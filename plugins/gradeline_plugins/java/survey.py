"""Lists what a student's code uses, for `java.rules`. See Survey.java."""

from gradeline_sdk import Context, Survey

from .build import JavaBuild
from .compiler import Compiler, code_of
from .text import sources_of


class _Surveyor(Compiler):
    def survey(self, sources: dict[str, str], build: JavaBuild) -> Survey:
        others = {name: it for name, it in build.classes.items() if it.file not in sources}
        return self._ask("survey", Survey, sources=sources, classes=code_of(others))


def survey(context: Context, build: JavaBuild) -> Survey:
    """A file that was left out of the build can't run, so it can't break a rule either."""
    built = build.code_files & {facts.file for facts in build.classes.values()}
    sources = sources_of({path: context.files[path] for path in built})
    found = _Surveyor(context, build.options.release).survey(sources, build)
    unreadable = tuple(sorted(build.code_files - built))
    return found.model_copy(update={"files": tuple(sources), "unreadable": unreadable})
