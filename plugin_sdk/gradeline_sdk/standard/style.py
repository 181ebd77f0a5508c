"""The step `PREFIX.style`."""

from typing import Any

from ..context import Context
from ..files import Files, matches
from ..results import Finding, Outcome, share_left
from ..steps import Step
from ..variants import Variant
from .language import Language, RuleCost, StyleOptions
from .shared import NOT_COMPILED, count, usable_build


def style_step(language: Language[Any, Any, Any]) -> Step[Any]:
    def run(context: Context, options: StyleOptions) -> Outcome:
        files = {
            path: content
            for path, content in context.files.items()
            if matches(path, language.source_patterns) and options.counts(path)
        }
        # Reviewing comes before waiting for the build, so that the two run side by side.
        review = language.review(context, files, options)
        if not usable_build(context, language.build_type):
            return NOT_COMPILED
        if not files:
            return Outcome(fraction=0, summary="None of your files is among those checked here.")
        ordered = sorted(review.findings, key=lambda it: (it.file, it.line or 0, it.column or 0))
        if variant := context.find(Variant):
            ordered = [finding for finding in ordered if variant.finding(finding)]
        findings = (
            *(_unreadable(path, files) for path in review.unreadable),
            *(priced(finding, options) for finding in ordered),
        )
        summary = f"{count(len(findings), 'finding')}." if findings else "No findings."
        return Outcome(fraction=share_left(findings), summary=summary, findings=findings)

    return Step(
        name=f"{language.prefix}.style",
        title="Style",
        description="Checks style. Each finding costs a share of the step, capped for each rule.",
        options=language.style_options,
        run=run,
        needs=(language.build_type,),
        prepare=language.prepare_review,
    )


def priced(finding: Finding, options: StyleOptions) -> Finding:
    own = options.rules.get(finding.rule, RuleCost()).model_dump(exclude_none=True)
    cost = options.model_copy(update=own)
    shares = {"deduction": cost.deduction_percent / 100, "cap": cost.cap_percent / 100}
    return finding.model_copy(update=shares)


def _unreadable(path: str, files: Files) -> Finding:
    """A file that can't be checked loses its share, so that breaking it gains nothing."""
    return Finding(
        file=path,
        rule="Unreadable",
        message="The style of this file could not be checked, because it could not be parsed.",
        explanation="Mend its compile errors, or leave it out if you don't need it.",
        deduction=len(files[path]) / max(sum(map(len, files.values())), 1),
    )
