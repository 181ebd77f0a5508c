"""A cheap grader for the fault tests: a warm service reads the score that a script states."""

import os
import signal

from gradeline_sdk import Budget, Command, Context, Options, Outcome, hookimpl, step
from pydantic import RootModel

SERVICE = Command(argv=("/bin/sh", "-c", 'echo ready; while read -r l; do echo "$l"; done # probe'))


@step("probe.run")
def run(context: Context, options: Options) -> Outcome:
    """Runs main.sh if it has commands, and gives the percentage in its first line."""
    first, _, commands = context.files["main.sh"].decode().partition("\n")
    if first == "# poison":
        os.kill(os.getpid(), signal.SIGKILL)
    if commands:
        command = Command(argv=("/bin/sh", "main.sh"))
        context.run(command, context.files, budget=Budget(cpu_seconds=600))
    percent = context.ask(SERVICE, int(first.split()[1]), RootModel[int]).root
    return Outcome(fraction=percent / 100)


@hookimpl
def gradeline_steps():
    return [run]
