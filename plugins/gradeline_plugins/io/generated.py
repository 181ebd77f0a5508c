"""The step `io.generated-tests`: random inputs, with the model solution's answers."""

from typing import Literal, Self

from gradeline_sdk import Context, Factor, Outcome, Programs, Step
from pydantic import Field, model_validator

from .cases import Cases
from .checker import Checker
from .generating import GeneratingOptions
from .grading import grade_cases
from .model import with_models_output

EXTREMES: dict[int, Literal["shortest", "longest"]] = {2: "shortest", 3: "longest"}
"""By the case's number. Chance would seldom reach the ends of a range of lengths."""


class GeneratedOptions(GeneratingOptions):
    repeat: int = Field(default=10, ge=1, le=500)
    """How many cases to generate."""
    hint: str = "Your program gives a wrong answer for some random input."
    """What a student reads when one fails."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        self.check([{}] * self.repeat)
        return self


def _cases(context: Context, options: GeneratedOptions, seed: int) -> Cases:
    def answered() -> Cases:
        generated = {
            f"Random input {number}": options.generate(f"{seed}:{number}", {}, EXTREMES.get(number))
            for number in range(1, options.repeat + 1)
        }
        return with_models_output(context, options.cases(generated, options.hint), options.io)

    return context.cached(f"{seed}:{options.model_dump_json()}", Cases, answered)


def _prepare(context: Context, options: GeneratedOptions) -> None:
    _cases(context, options, options.seed_for({}))
    if options.checker:
        Checker(context, options.io).install()


def _run(context: Context, options: GeneratedOptions) -> Outcome:
    seed = options.seed_for(context.files)
    outcome = grade_cases(context, _cases(context, options, seed).all, options.io)
    return outcome.model_copy(update={"seed": seed})


generated_tests = Step(
    name="io.generated-tests",
    title="Random inputs",
    description="Runs the program on random inputs, and compares its output with the model "
    "solution's. Its fraction is the share that pass.",
    options=GeneratedOptions,
    run=_run,
    factor=Factor.VALIDITY,
    needs=(Programs,),
    prepare=_prepare,
)
