"""The step `io.performance`: CPU time and memory against the model's, over growing inputs."""

from typing import Annotated, Self

from gradeline_sdk import (
    Completed,
    Context,
    Frozen,
    Limit,
    Outcome,
    Program,
    Programs,
    Step,
    Verdict,
    Visibility,
    lazy,
    set_up,
)
from pydantic import Field, model_validator

from .allowances import allowed_mb, allowed_seconds, least
from .cases import Case
from .checker import Checker
from .generating import GeneratingOptions
from .grading import no_program
from .judging import bad_ending, judge
from .metering import Meter, Use
from .model import EXTRA_TIME, check_models_ending, models_program
from .performance_report import Failure, Trial, report
from .running import candidates

MODEL_RUNS = 2
"""At the first and the last size, which set the allowances."""


class PerformanceOptions(GeneratingOptions):
    sizes: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        default=(1000, 4000, 16_000, 64_000, 256_000), min_length=2, max_length=12
    )
    """The growing values of `size`, which `length`, `format` and `arguments` can use."""
    time_factor: float = Field(default=5, ge=1)
    """How many times the model's CPU time a program may use, not counting its start."""
    memory_factor: float = Field(default=5, ge=1)
    """The same for memory."""
    test_seconds: float = Field(default=20, gt=0, le=600)
    """The most CPU seconds for one run, whatever the model needs."""
    visibility: Visibility = Visibility.VISIBLE
    """What students see of the results. They never see the inputs or the output."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if list(self.sizes) != sorted(set(self.sizes)):
            raise ValueError("Each of the `sizes` must be larger than the one before.")
        self.check({"size": size} for size in self.sizes)
        spelled = [self.format or "", *self.arguments]
        if not any(it.length == "size" for it in self.inputs) and "{size}" not in "".join(spelled):
            raise ValueError('Nothing grows. Give an input length = "size", or use {size}.')
        return self


class Profile(Frozen):
    """The model's answer and its use of resources, for each size."""

    cases: tuple[Case, ...]
    uses: tuple[Use, ...]
    overhead_mb: int


class _Bench:
    def __init__(self, context: Context, options: PerformanceOptions, seed: int) -> None:
        self._context, self._options, self._io, self._seed = context, options, options.io, seed
        self._checker = Checker(context, self._io) if options.checker else None

    @lazy
    def profile(self) -> Profile:
        key = f"{self._seed}:{self._options.model_dump_json()}"
        return self._context.cached(key, Profile, self._make_profile)

    @lazy
    def _model(self) -> tuple[Meter, Program]:
        project, program = models_program(self._context, self._io)
        return Meter(self._context, project, program, self._io), program

    def _make_profile(self) -> Profile:
        options = self._options
        generated = {
            f"size {size}": options.generate(f"{self._seed}:{size}", {"size": size})
            for size in options.sizes
        }
        blank = options.cases(generated, "").all
        cases, uses = [], []
        for case in blank:
            repeats = MODEL_RUNS if case in (blank[0], blank[-1]) else 1
            runs = [self._run_model(case) for _ in range(repeats)]
            cases.append(case.model_copy(update={"output": runs[0][0].stdout}))
            uses.append(least([use for _, use in runs]))
        return Profile(cases=tuple(cases), uses=tuple(uses), overhead_mb=self._model[1].overhead_mb)

    def _run_model(self, case: Case) -> tuple[Completed, Use]:
        done, use = self._model[0].run(case, self._options.test_seconds * EXTRA_TIME)
        check_models_ending(case, done, self._io)
        return done, use

    def try_out(self, program: Program) -> Trial:
        """Runs the program on growing inputs, until one shows that it fails."""
        options, profile = self._options, self.profile
        meter = Meter(self._context, self._context.project, program, self._io)
        trial = Trial(
            sizes=options.sizes,
            model=list(profile.uses),
            allowed_seconds=self._allowed_seconds(list(profile.uses)),
            allowed_mb=allowed_mb(profile.uses, options.memory_factor, profile.overhead_mb),
        )
        for case in profile.cases:
            done, use = meter.run(case, trial.allowed_seconds)
            if use.cpu_seconds > trial.allowed_seconds:
                self._time_model_again(trial)
                done, use = meter.run(case, trial.allowed_seconds)
            trial.own.append(use)
            trial.stopped = done.limit is not None
            trial.failure = self._failure(trial, case, done)
            spent = sum(each.cpu_seconds for each in trial.own)
            if not trial.failure and spent > options.total_seconds:
                trial.failure = Failure("time")
            if trial.failure:
                break
        return trial

    def _time_model_again(self, trial: Trial) -> None:
        """The machine may be slower now than when the model was measured."""
        for at in (0, -1):
            _, use = self._run_model(self.profile.cases[at])
            trial.model[at] = use
        trial.allowed_seconds = max(trial.allowed_seconds, self._allowed_seconds(trial.model))

    def _allowed_seconds(self, model: list[Use]) -> float:
        return min(allowed_seconds(model, self._options.time_factor), self._options.test_seconds)

    def _failure(self, trial: Trial, case: Case, done: Completed) -> Failure | None:
        use = trial.own[-1]
        if done.limit in (Limit.CPU, Limit.WALL) or use.cpu_seconds > trial.allowed_seconds:
            return Failure("time")
        if done.limit is Limit.MEMORY or (not done.limit and use.memory_mb > trial.allowed_mb):
            return Failure("memory")
        if ending := bad_ending(case, done, self._io):
            # An exit status could spell out the input, and what it printed is never shown.
            return Failure(
                "answer", ending[1] if done.limit else "It crashed, or ended with an error."
            )
        if judge(case, done, self._io, self._checker).status != Verdict.PASSED:
            return Failure("answer", "Its output is not the expected one.")
        return None


def _prepare(context: Context, options: PerformanceOptions) -> None:
    _ = _Bench(context, options, options.seed_for({})).profile
    if options.checker:
        Checker(context, options.io).install()


def _run(context: Context, options: PerformanceOptions) -> Outcome:
    seed = options.seed_for(context.files)
    programs = context.find(Programs) or Programs(compiled=False)
    found = candidates(programs, options.program)
    ready = set_up(context, found[0]) if found else no_program(programs, options.program)
    if isinstance(ready, str):
        summary = "Your program could not be built." if found else ready
        outcome = Outcome(fraction=0, ran=False, summary=summary)
    else:
        outcome = report(_Bench(context, options, seed).try_out(ready))
    return outcome.model_copy(update={"seed": seed, "visibility": options.visibility})


performance = Step(
    name="io.performance",
    title="Performance",
    description="Runs the program on growing inputs. Its fraction is 1 if every answer is right, "
    "and its CPU time and memory keep up with the model solution's. Otherwise it is 0.",
    options=PerformanceOptions,
    run=_run,
    needs=(Programs,),
    prepare=_prepare,
)
