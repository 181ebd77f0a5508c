"""Checks style with Checkstyle and PMD."""

from pathlib import PurePosixPath
from typing import Any, Literal

from gradeline_sdk import (
    WORK,
    Budget,
    Context,
    Files,
    GraderError,
    Review,
    StyleOptions,
    ToolFailure,
    digest,
)

from . import jvm
from .text import sources_of

COMPANIONS = (".xml", ".txt", ".header", ".properties")
"""What a rule file may refer to beside it: suppressions, headers, other rule sets."""


class JavaStyleOptions(StyleOptions):
    checkstyle: str | bool = True
    """The assignment's own Checkstyle file. True takes the default rules, and false none."""
    pmd: str | bool = True
    """The assignment's own PMD rule set. True takes the default rules, and false none."""


class _Reply(Review):
    fault: str


def review(context: Context, files: Files, options: JavaStyleOptions) -> Review:
    request: dict[str, Any] = {"do": "review", "sources": sources_of(files)}
    rule_files: dict[str, bytes] = {}
    request["checkstyle"] = _rules(context, "checkstyle", options.checkstyle, rule_files)
    request["pmd"] = _rules(context, "pmd", options.pmd, rule_files)
    budget = Budget(cpu_seconds=30, output_mb=64)
    try:
        reply = context.ask(jvm.service(context, "review"), request, _Reply, rule_files, budget)
    except ToolFailure as failure:
        raise ToolFailure(
            "The style checker ran out of time or memory on this code. "
            "Look for an enormous file, or very deep nesting.",
            f"{failure}\n{failure.details}",
        ) from failure
    if reply.fault:
        raise GraderError(f"The assignment's style rules are invalid.\n{reply.fault}")
    return reply


def _rules(
    context: Context,
    tool: Literal["checkstyle", "pmd"],
    choice: str | bool,
    files: dict[str, bytes],
) -> str | None:
    """Where the service finds a tool's rules. Adds to `files` what it needs for that."""
    if isinstance(choice, bool):
        return f"{jvm.HARNESS}/{tool}.xml" if choice else None
    path = PurePosixPath(choice)
    beside = context.assignment_files("/".join(path.parent.parts))
    needed = {
        name: beside[name] for name in beside if "/" not in name and name.endswith(COMPANIONS)
    }
    needed[path.name] = context.assignment_file(path.as_posix())
    folder = digest(needed)
    files |= {f"{folder}/{name}": content for name, content in needed.items()}
    return f"{WORK}/{folder}/{path.name}"
