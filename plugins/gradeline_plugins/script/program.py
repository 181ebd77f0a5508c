"""Offers a program in any language to later steps."""

from gradeline_sdk import (
    Budget,
    Context,
    Finding,
    Outcome,
    Program,
    Programs,
    ToolFailure,
    matches,
)

from .options import ProgramOptions
from .running import COULD_NOT_START, laid_out, last_output

BUILD_BUDGET = Budget(cpu_seconds=60)
RUNTIME_MB = 64
MOST_PROGRAMS = 20


def offer_program(context: Context, options: ProgramOptions) -> Outcome:
    project = context.project
    mains = [
        path
        for files in (project.provided, project.own)
        for path in sorted(files, key=lambda path: (path.count("/"), path))
        if matches(path, options.main)
    ][:MOST_PROGRAMS]
    if options.main and not mains:
        context.publish(Programs())
        return Outcome(fraction=0, summary=f"Your upload has no {' or '.join(options.main)} file.")
    built: dict[str, bytes] = {}
    if options.build:
        given = laid_out(project)
        command = options.bash(options.build, main=mains[0] if mains else "")
        done = context.run(command, given, budget=BUILD_BUDGET, executable=["*"], collect=["*"])
        if done.limit or done.exit_code in COULD_NOT_START:
            why = f"ran into the {done.limit} limit" if done.limit else "could not be started"
            raise ToolFailure(f"Building your program {why}.", last_output(done))
        if done.exit_code:
            context.publish(Programs(compiled=False))
            error = Finding(file="", severity="error", message=last_output(done) or "It failed.")
            return Outcome(fraction=0, summary="Your program did not build.", findings=(error,))
        built = {path: it for path, it in done.files.items() if given.get(path) != it}
    found = tuple(_program(main, built, options) for main in mains or [""])
    context.publish(Programs(found=found))
    return Outcome(fraction=1, summary="Your program is ready to run.")


def _program(main: str, built: dict[str, bytes], options: ProgramOptions) -> Program:
    name = main.rpartition("/")[2]
    return Program(
        names=(main, name, name.rpartition(".")[0] or name) if main else ("program",),
        command=options.bash(f'{options.command.strip()} "$@"', main=main),
        files=built,
        executable=("*",),
        overhead_mb=RUNTIME_MB,
        startup_seconds=options.startup_seconds,
    )
