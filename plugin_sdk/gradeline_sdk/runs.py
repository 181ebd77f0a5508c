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

Start = tuple[Sequence[str], bytes]
"""A run's arguments and standard input."""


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
        self._repeats = program.runner_repeats

    def run(
        self,
        arguments: Sequence[str],
        stdin: bytes,
        files: Files,
        collect: Sequence[str],
        budget: Budget,
    ) -> Completed:
        """`collect` has the paths that it should write, so the upload's own copies are left out."""
        laid, patterns = self._laid(files, collect), [glob.escape(path) for path in collect]
        if process := self._filled(laid):
            if done := self._ask(process, [(arguments, stdin)], patterns, budget):
                return done[0]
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

    def run_together(self, starts: Sequence[Start], budget: Budget) -> list[Completed]:
        """Quick runs with no files of their own, and no wait between them. They share the CPU time.

        It gives none if one meets a limit, or the runner can't do this: then use `run`.
        """
        if not (self._repeats and (process := self._filled(self._laid({}, ())))):
            return []
        done = self._ask(process, starts, (), budget)
        if done and not any(each.limit for each in done):
            return done
        self._repeats = False
        self.close()
        return []

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _laid(self, files: Files, collect: Sequence[str]) -> Files:
        project = self._project
        own = {path: it for path, it in project.unconcealed.items() if path not in collect}
        return {**own, **project.provided, **project.data, **self._program.files, **files}

    def _filled(self, laid: Files) -> Process | None:
        """A runner whose working folder holds just these files, unless it has been given up."""
        if not self._runner or self._unanswered >= MOST_UNANSWERED_RUNS:
            return None
        self._process = self._cleared() or self._context.start(self._runner, warm=True)
        self._process.put(laid, self._program.executable)
        return self._process

    def _cleared(self) -> Process | None:
        """The last run's runner, once it has emptied its folders."""
        if self._process and self._process.read_line() != b"\n":
            self.close()
        return self._process

    def _ask(
        self, process: Process, starts: Sequence[Start], patterns: Sequence[str], budget: Budget
    ) -> list[Completed]:
        """Empty if only a fresh start can tell what the program does."""
        limit_bytes = int(budget.output_mb * MB)
        room_mb = len(starts) * (2 * budget.output_mb + 4)
        process.allow(budget.model_copy(update={"output_mb": room_mb}))
        before = process.cpu_seconds()
        *others, last = (self._order(limit_bytes, *start) for start in starts)
        process.send(b"".join([*(b"+" + order for order in others), last]))
        answers = [process.read_line() for _ in starts]
        seconds = process.cpu_seconds() - before
        if answers[-1] in (Limit.CPU, Limit.WALL) or seconds > budget.cpu_seconds:
            self.close()
            stop = Limit.WALL if answers[-1] is Limit.WALL else Limit.CPU
            return [Completed(exit_code=KILLED, limit=stop, cpu_seconds=seconds)]
        done = [it for line in answers if isinstance(line, bytes) and (it := _parse(line))]
        if len(done) < len(starts) or any(map(process.used, HELD_LIMITS)):
            return []
        files = dict(process.get(patterns)) if patterns else {}
        process.send(b"\n")
        shared = {"files": files, "cpu_seconds": seconds / len(starts)}
        flooded = shared | {"limit": Limit.OUTPUT}
        return [
            it.model_copy(
                update=flooded if len(it.stdout) + len(it.stderr) > limit_bytes else shared
            )
            for it in done
        ]

    def _order(self, limit_bytes: int, arguments: Sequence[str], stdin: bytes) -> bytes:
        words = (word.encode().hex() for word in (*self._program.entry, *arguments))
        return ",".join([str(limit_bytes), stdin.hex(), *words]).encode() + b"\n"


def _parse(answer: bytes) -> Completed | None:
    with suppress(ValueError):
        status, stdout, stderr = answer.decode().split(",")
        if answer.endswith(b"\n"):
            return Completed(
                exit_code=int(status), stdout=bytes.fromhex(stdout), stderr=bytes.fromhex(stderr)
            )
    return None
