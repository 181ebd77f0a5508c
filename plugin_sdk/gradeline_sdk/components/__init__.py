"""The step `PREFIX.component-tests`, which tests one function of the student's by itself."""

from typing import Any

from ..context import Context
from ..results import Factor, Outcome
from ..standard.language import Language
from ..steps import Step
from .bench import Bench, ComponentOptions
from .definitions import ComponentSyntax
from .grading import grade
from .plan import plan_of


def component_tests_step(
    language: Language[Any, Any, Any], syntax: ComponentSyntax
) -> Step[ComponentOptions]:
    def prepare(context: Context, options: ComponentOptions) -> None:
        language.prepare_runner(context, options)
        plan_of(Bench(context, language, syntax, options))

    def run(context: Context, options: ComponentOptions) -> Outcome:
        outcome = grade(Bench(context, language, syntax, options))
        return outcome.model_copy(update={"visibility": options.visibility})

    return Step(
        name=f"{language.prefix}.component-tests",
        title="One function by itself",
        description="Runs the instructor's tests on one function of the student's, with the model "
        "solution in place of the rest. Its fraction is the weighted share that pass.",
        options=ComponentOptions,
        run=run,
        factor=Factor.VALIDITY,
        needs=(language.build_type, language.compile_options),
        prepare=prepare,
    )
