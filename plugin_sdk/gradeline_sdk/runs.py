"""Runs a program many times, each from fresh state and fresh files."""

import glob
from collections.abc import Sequence
from contextlib import suppress

from .commands import Budget, Command, Completed, Limit, Process
from .context import Context
from .errors import ToolFailure
from .files import Files, under
from .host import Project
from .program import MEMORY_MB, Program
from .suite import HELD_LIMITS, SuiteOptions

MB = 1 << 20
SETUP_BUDGET = Budget(cpu_seconds=60)
KILLED = 137
MOST_UNANSWERED_RUNS = 2
"""After so many, the runner only costs this program time."""


def set_up(context: Context, program: Program) -> Program | str:
    """The program, ready to run, or else what its `setup` complained of."""
    if program.setup is None:
        return program
    done = context.run(
        program.setup,
        program.files,
        budget=SETUP_BUDGET,
        executable=program.executable,
        collect=["out"],
    )
    complaint = done.stderr.decode(errors="replace")
    if done.limit:
        raise ToolFailure(f"Building your program ran into the {done.limit} limit.", complaint)
    if done.exit_code:
        return complaint
    return program.model_copy(update={"setup": None, "files": under(done.files, "out")})


def limited(command: Command, program: Program, memory_mb: int) -> Command:
    """One of the program's commands, in which the tested code may use so much memory."""
    argv = tuple(word.replace(MEMORY_MB, str(memory_mb)) for word in command.argv)
    limits = command.limits.model_copy(update={"memory_mb": memory_mb + program.overhead_mb})
    return command.model_copy(update={"argv": argv, "limits": limits})


class Runs:
    """Runs of a program that is set up. Close it afterwards.

    They may share a sandbox, in which hostile code could keep a secret from one run for the next.
    So give runs that different readers see each their own `Runs`.
    """

    def __init__(
        self, context: Context, project: Project, program: Program, options: SuiteOptions
    ) -> None:
        self._context, self._project, self._program = context, project, program
        self._command = limited(program.command, program, options.memory_mb)
        self._runner = program.runner and limited(program.runner, program, options.memory_mb)
        self._process: Process | None = None
        self._unanswered = 0

    def run(
        self,
        arguments: Sequence[str],
        stdin: bytes,
        files: Files,
        collect: Sequence[str],
        budget: Budget,
    ) -> Completed:
        """`collect` has the paths that it should write, so the upload's own copies are left out."""
        own = {path: it for path, it in self._project.unconcealed.items() if path not in collect}
        laid = {**own, **self._project.provided, **self._project.data}
        laid |= {**self._program.files, **files}
        patterns = [glob.escape(path) for path in collect]
        if self._runner and self._unanswered < MOST_UNANSWERED_RUNS:
            process = self._cleared() or self._context.start(self._runner, warm=True)
            self._process = process
            process.put(laid, self._program.executable)
            if done := self._ask(process, arguments, stdin, patterns, budget):
                return done
            self._unanswered += 1
            self.close()
        seconds = budget.cpu_seconds + self._program.startup_seconds
        return self._context.run(
            self._command.model_copy(update={"argv": (*self._command.argv, *arguments)}),
            laid,
            stdin=stdin,
            budget=budget.model_copy(update={"cpu_seconds": seconds}),
            executable=self._program.executable,
            collect=patterns,
        )

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _cleared(self) -> Process | None:
        """The last run's runner, once it has emptied its folders."""
        if self._process and self._process.read_line() != b"\n":
            self.close()
        return self._process

    def _ask(
        self,
        process: Process,
        arguments: Sequence[str],
        stdin: bytes,
        patterns: Sequence[str],
        budget: Budget,
    ) -> Completed | None:
        """None if only a fresh start can tell what the program does."""
        limit_bytes = int(budget.output_mb * MB)
        words = (word.encode() for word in (*self._program.entry, *arguments))
        order = ",".join([str(limit_bytes), stdin.hex(), *(word.hex() for word in words)])
        process.allow(budget.model_copy(update={"output_mb": 2 * budget.output_mb + 4}))
        before = process.cpu_seconds()
        process.send(order.encode() + b"\n")
        answer = process.read_line()
        seconds = process.cpu_seconds() - before
        if answer in (Limit.CPU, Limit.WALL) or seconds > budget.cpu_seconds:
            self.close()
            stop = Limit.WALL if answer is Limit.WALL else Limit.CPU
            return Completed(exit_code=KILLED, limit=stop, cpu_seconds=seconds)
        done = _parse(answer) if isinstance(answer, bytes) else None
        if done is None or any(map(process.used, HELD_LIMITS)):
            return None
        files = dict(process.get(patterns)) if patterns else {}
        process.send(b"\n")
        limit = Limit.OUTPUT if len(done.stdout) + len(done.stderr) > limit_bytes else None
        return done.model_copy(update={"files": files, "cpu_seconds": seconds, "limit": limit})


def _parse(answer: bytes) -> Completed | None:
    with suppress(ValueError):
        status, stdout, stderr = answer.decode().split(",")
        if answer.endswith(b"\n"):
            return Completed(
                exit_code=int(status), stdout=bytes.fromhex(stdout), stderr=bytes.fromhex(stderr)
            )
    return None
