"""The step `PREFIX.fragment`, which puts what the student wrote into a hidden template."""

import posixpath

from ..context import Context
from ..errors import GraderError
from ..files import Files, decode, matches
from ..results import Finding, Outcome
from ..steps import Options, Step
from ..variants import Variant
from .syntax import FragmentSyntax, problems
from .template import Template


class FragmentOptions(Options):
    template: str = "template"
    """The assignment's folder of hidden code. A comment `fragment: FILE` marks each place."""


def fragment_step(prefix: str, syntax: FragmentSyntax) -> Step[FragmentOptions]:
    def template_of(context: Context, options: FragmentOptions) -> Template:
        return Template(syntax, options.template, context.assignment_files(options.template))

    def run(context: Context, options: FragmentOptions) -> Outcome:
        template, own = template_of(context, options), context.files
        if context.model and (faults := _findings(syntax, template, context.model.own)):
            raise GraderError(f"solution/{faults[0].file}: {faults[0].message}")
        if findings := _findings(syntax, template, own):
            summary = "Your code could not be put into the assignment's program."
            return Outcome(fraction=0, summary=summary, findings=findings)
        public = [
            *own.values(),
            *context.project.provided.values(),
            *context.assignment_files("starter").values(),
            context.assignment_files().get("statement.md", b""),
        ]
        words = b" ".join(public).decode(errors="replace")
        context.publish(
            template.filled(Variant(project=context.project), _paths(template, own), words)
        )
        return Outcome(fraction=1, summary="Your code was put into the assignment's program.")

    def prepare(context: Context, options: FragmentOptions) -> None:
        template_of(context, options)

    return Step(
        name=f"{prefix}.fragment",
        title="Your code in its place",
        description="Puts the student's statements, methods or classes into a hidden template. "
        "Later steps grade the whole, and report at the student's own lines. Put it first.",
        options=FragmentOptions,
        run=run,
        publishes=(Variant,),
        prepare=prepare,
    )


def _paths(template: Template, own: Files) -> dict[str, str]:
    """The student's file for each hole: at any depth and in any letter case, the shallowest."""
    paths = sorted(own, key=lambda path: -path.count("/"))
    named = {posixpath.basename(path).lower(): path for path in paths}
    wanted = {hole: posixpath.basename(hole).lower() for hole in template.holes}
    return {hole: named[name] for hole, name in wanted.items() if name in named}


def _findings(syntax: FragmentSyntax, template: Template, own: Files) -> tuple[Finding, ...]:
    paths = _paths(template, own)
    findings = [
        Finding(file=hole, severity="error", message=f"{hole} is missing. Write your code in it.")
        for hole in template.holes
        if hole not in paths
    ]
    for path, content in own.items():
        is_fragment = path in paths.values()
        if is_fragment or matches(posixpath.basename(path), syntax.source_patterns):
            findings += problems(syntax, path, decode(content), is_fragment=is_fragment)
    return tuple(findings)
