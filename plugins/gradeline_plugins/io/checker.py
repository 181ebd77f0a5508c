"""Runs the instructor's checker, in a sandbox of its own."""

import shlex
from functools import cached_property

from gradeline_sdk import (
    Budget,
    Command,
    Completed,
    Context,
    Files,
    GraderError,
    Toolchain,
    as_utf8,
)

from .case_files import other_files
from .cases import Case
from .options import IoOptions

BUDGET = Budget(cpu_seconds=20, output_mb=1)
SHOWN_BYTES = 2000


class Checker:
    def __init__(self, context: Context, options: IoOptions) -> None:
        self._context, self._folder = context, options.tests
        self._command = Command(
            argv=("bash", "-c", options.checker or ""),
            toolchain=Toolchain(conda=options.checker_packages),
        )

    def install(self) -> None:
        self._context.run(self._command.model_copy(update={"argv": ("true",)}))

    def complaint(self, case: Case, done: Completed) -> str | None:
        """None if the checker passes the case."""
        given = {
            "input": case.input,
            "arguments": shlex.join(case.arguments).encode(),
            "output": done.stdout,
            **({} if case.output is None else {"expected": case.output}),
        }
        written = {path: done.files[path] for path in case.output_files}
        folders = {"input": case.files, "output": written, "expected": case.expected_files}
        for kind, files in folders.items():
            given |= {f"{kind}-files/{path}": content for path, content in files.items()}
        files = {**self._own_files, **{f"case/{path}": data for path, data in given.items()}}
        judged = self._context.run(self._command, files, budget=BUDGET, executable=["*"])
        word, *message = judged.stdout.decode(errors="replace").split(maxsplit=1) or [""]
        verdict = word.lower().rstrip(":")
        if judged.limit:
            fault = f"ran into the {judged.limit} limit"
        elif judged.exit_code:
            fault = f"ended with exit status {judged.exit_code}"
        elif verdict not in ("pass", "fail"):
            fault = "printed neither `pass` nor `fail`"
        elif verdict == "pass":
            return None
        else:
            return "".join(message).strip()[:SHOWN_BYTES] or "The output is not right."
        printed = (judged.stdout + judged.stderr)[-SHOWN_BYTES:].decode(errors="replace")
        raise GraderError(f"On the case {case.name}, the checker {fault}.\n{printed}".strip())

    @cached_property
    def _own_files(self) -> Files:
        files = other_files(self._context.assignment_files(self._folder))
        return {path: as_utf8(content) for path, content in files.items()}
