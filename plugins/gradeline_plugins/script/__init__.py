"""Grades with any command and any packages."""

from typing import Any

from gradeline_sdk import Context, Factor, Outcome, Programs, Step, hookimpl

from .options import CommandOptions, ProgramOptions, ReferenceOptions, ScriptOptions
from .outcomes import outcome_of
from .program import offer_program
from .reference import run_reference
from .running import run_on

READS = "Runs a command, and reads its exit status or its report."


def _install(context: Context, options: CommandOptions) -> None:
    context.run(options.bash("true"))


def _run(context: Context, options: ScriptOptions) -> Outcome:
    return outcome_of(context, run_on(context, context.project, options), options)


def _run_reference(context: Context, options: ReferenceOptions) -> Outcome:
    return outcome_of(context, run_reference(context, options), options)


@hookimpl
def gradeline_steps() -> list[Step[Any]]:
    alike = {
        "run": ("A check", None),
        "student-tests": ("Your tests", Factor.CORRECTNESS),
        "coverage": ("Coverage", Factor.COMPLETENESS),
    }
    return [
        *(
            Step(
                name=f"script.{name}",
                title=title,
                description=READS,
                options=ScriptOptions,
                run=_run,
                factor=factor,
                prepare=_install,
            )
            for name, (title, factor) in alike.items()
        ),
        Step(
            name="script.reference-tests",
            title="The instructor's tests",
            description=f"{READS} The model solution fixes which tests there are.",
            options=ReferenceOptions,
            run=_run_reference,
            factor=Factor.VALIDITY,
            prepare=_install,
        ),
        Step(
            name="script.program",
            title="Your program",
            description="Says how to build and start a program, for steps that run one.",
            options=ProgramOptions,
            run=offer_program,
            publishes=(Programs,),
            prepare=_install,
        ),
    ]
