"""Grades submissions: the chain, the score and the result."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event
from typing import Self

from gradeline_sdk import Files, GraderError, Programs, Result
from gradeline_sdk.examining.provenance import PluginPin

from .assignments.assignment import Assignment
from .chain import Chain
from .host import StepHost, Workshop
from .memory import Memory
from .policy import Policy
from .practice import compiling_part
from .reuse import Notes
from .running import Built
from .score import factors, score
from .sources import shown_sources

PAUSE_SECONDS = 0.25
"""A grading that starts sooner after the last one has been waiting for its turn."""


class Grader:
    """Owns a sandbox and its warm processes. Many threads may use one at once."""

    def __init__(
        self,
        progress: Callable[[str], None] | None = None,
        policy: Policy | Callable[[], Policy] | None = None,
    ) -> None:
        """A function for the `policy` is asked anew for each grading."""
        # Only grading needs the sandbox, and the web process only reads.
        from gradeline_sandbox import Sandbox

        self._sandbox, self._memory = Sandbox(progress), Memory()
        self._policy = policy or Policy()
        self._graded_at = -math.inf

    def _workshop(self) -> Workshop:
        policy = self._policy() if callable(self._policy) else self._policy
        is_busy = time.monotonic() - self._graded_at < PAUSE_SECONDS
        return Workshop(self._sandbox, self._memory, policy, is_busy)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._sandbox.close()

    def prepare(self, assignment: Assignment, wait: bool = False) -> None:
        """Installs, builds and starts what the steps need. Raises GraderError if it can't.

        With `wait`, it returns only once the warm processes are ready.
        """
        try:
            Chain(self._workshop(), assignment, assignment.project({})).prepare()
        finally:
            self.replenish()
        if wait:
            self._sandbox.wait_warm()

    def replenish(self) -> None:
        """Starts replacements for the warm processes that gradings have taken."""
        self._sandbox.replenish()

    def build(self, assignment: Assignment, files: Files, cancel: Event | None = None) -> Built:
        """Runs only the steps that find programs. Raises GraderError."""
        if (part := compiling_part(assignment)) is None:
            raise GraderError("No step of this assignment finds a program to run.")
        workshop, project = self._workshop(), part.project(files)
        chain = Chain(workshop, part, project, cancel)
        result = Result(status="graded", title=part.title, steps=chain.grade())
        programs = Programs.model_validate_json(chain.latest(Programs.__name__) or "{}")
        host = StepHost(workshop, part, part.steps[-1], project, chain.latest, lambda kind: None)
        return Built(assignment, result, programs, host)

    def grade(
        self,
        assignment: Assignment,
        files: Files,
        *,
        replenish: bool = True,
        cancel: Event | None = None,
        earlier: Result | None = None,
    ) -> Result:
        """Grades what `read_upload` gave. A fault in a step gives `grader_error`.

        A caller with nothing more to grade saves the work of starting new warm processes by
        passing `replenish=False`. Setting `cancel` ends this grading at once, with `grader_error`.
        Of an `earlier` result from another version, the steps that can't have changed are kept.
        """
        workshop, project = self._workshop(), assignment.project(files)
        notes = Notes(workshop.memory, workshop.policy, assignment, project)
        result = Result(
            status="grader_error",
            title=assignment.title,
            max_score=assignment.max_score,
            points=assignment.points,
            plugins=tuple(
                PluginPin(
                    name=it.manifest.name,
                    version=it.manifest.version,
                    digest=it.digest,
                    toolchain=it.toolchain,
                )
                for it in {step.plugin.digest: step.plugin for step in assignment.steps}.values()
            ),
        )
        steps = None
        if earlier and (kept := notes.unchanged(earlier)):
            with suppress(GraderError):  # The whole chain then runs afresh.
                steps = (chain := Chain(workshop, assignment, project, cancel, kept)).grade()
        try:
            if steps is None:
                steps = (chain := Chain(workshop, assignment, project, cancel)).grade()
        except GraderError as error:
            steps = ()
            found: dict[str, object] = {"message": str(error).encode(errors="replace").decode()}
        else:
            found = {
                "status": "graded",
                "score": score(assignment.points, steps),
                "provisional": assignment.manual_points > 0,
                "factors": factors(steps),
                "steps": steps,
            }
        sources = shown_sources(project.own, steps, assignment.expected)
        others = tuple(sorted(files.keys() - {source.path for source in sources}))
        if replenish:
            self.replenish()
        result = result.model_copy(update={**found, "sources": sources, "other_files": others})
        if steps:
            notes.keep(result, chain.done())
        self._graded_at = time.monotonic()
        return result
