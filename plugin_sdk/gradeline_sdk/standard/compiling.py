"""The step `PREFIX.compile`."""

from typing import Any

from ..context import Context
from ..program import Programs
from ..results import Outcome
from ..steps import Options, Step
from .language import Language
from .shared import count


def compile_step(language: Language[Any, Any, Any]) -> Step[Any]:
    def prepare(context: Context, options: Options) -> None:
        context.publish(options)
        language.prepare_compiler(context, options)

    def run(context: Context, options: Options) -> Outcome:
        build = language.compile(context, context.project, options)
        context.publish(build)
        context.publish(options)
        found = tuple(language.programs(context, context.project, build)) if build.usable else ()
        context.publish(Programs(found=found, compiled=bool(found) or not build.broken))
        whole = [path for path in build.sources if path not in build.broken]
        errors = sum(finding.severity == "error" for finding in build.findings)
        if errors == 1:
            summary = "1 error."
        elif errors:
            summary = f"{errors} errors. Mend the first one first: it may cause the rest."
        elif not build.usable:
            summary = "There is no code to test. Upload your program together with its tests."
        else:
            summary = f"{count(len(whole), 'file')} compiled."
        fraction = len(whole) / len(build.sources) if build.usable else 0
        return Outcome(fraction=fraction, summary=summary, findings=build.findings)

    return Step(
        name=f"{language.prefix}.compile",
        title="Compiling",
        description="Compiles the submission. Its fraction is the share of files that compile.",
        options=language.compile_options,
        run=run,
        publishes=(language.build_type, language.compile_options, Programs),
        prepare=prepare,
    )
