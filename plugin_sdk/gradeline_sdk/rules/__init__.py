"""The step `PREFIX.rules`, written once over a language's survey of the code."""

from collections.abc import Callable
from typing import TypeVar

from ..context import Context
from ..results import Finding, Outcome
from ..standard.language import Build
from ..standard.shared import NOT_COMPILED, count, usable_build
from ..steps import Step
from ..variants import Origin, Variant
from .checking import Checker
from .options import RulesOptions
from .survey import Survey

Built = TypeVar("Built", bound=Build)


def rules_step(
    prefix: str, build_type: type[Built], survey: Callable[[Context, Built], Survey]
) -> Step[RulesOptions]:
    """Forbids or requires classes, methods, imports, loops and recursion."""

    def run(context: Context, options: RulesOptions) -> Outcome:
        if not (build := usable_build(context, build_type)):
            return NOT_COMPILED
        found, variant = survey(context, build), context.find(Variant)
        return judge(_own_part(found, variant) if variant else found, options)

    return Step(
        name=f"{prefix}.rules",
        title="The assignment's rules",
        description="Forbids or requires classes, methods, imports, loops or recursion. "
        "Its fraction is the weighted share of the rules that are kept.",
        options=RulesOptions,
        run=run,
        needs=(build_type,),
    )


def _own_part(survey: Survey, variant: Variant) -> Survey:
    """What a template does neither breaks a rule nor keeps one."""
    origins = ((it, variant.origin(it.file, it.line)) for it in survey.constructs)
    constructs = (
        it.model_copy(update=at.model_dump(exclude={"indent"})) for it, at in origins if at
    )
    routines = []
    for routine in survey.routines:
        at = variant.origin(routine.file, routine.line) or Origin(
            file=next(iter(variant.written), "")
        )
        routines.append(routine.model_copy(update=at.model_dump(exclude={"indent"})))
    files = [path for path in survey.files if path not in variant.lines]
    files += {at.file: None for path in survey.files for at in variant.lines.get(path, ()) if at}
    own = {"files": tuple(files), "routines": tuple(routines), "constructs": tuple(constructs)}
    return survey.model_copy(update=own)


def judge(survey: Survey, options: RulesOptions) -> Outcome:
    rules = (*options.forbid, *options.require)
    checker, total = Checker(survey, rules), sum(rule.weight for rule in rules)
    findings: list[Finding] = []
    kept = []
    for number, rule in enumerate(rules, 1):
        share = rule.weight / total
        if not (broken := checker.findings(rule)):
            kept.append(rule.weight)
        for finding in broken:
            priced = {"rule": f"{finding.rule} (rule {number})", "deduction": share, "cap": share}
            findings.append(finding.model_copy(update=priced))
    unchecked = "The rules could not be checked in this file, because it could not be parsed."
    findings += [Finding(file=it, severity="note", message=unchecked) for it in survey.unreadable]
    return Outcome(
        fraction=sum(kept) / total,
        summary=f"Your code keeps {len(kept)} of {count(len(rules), 'rule')}.",
        findings=tuple(findings),
    )
