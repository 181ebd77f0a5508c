"""Checks style with ruff."""

import json
from pathlib import PurePosixPath
from typing import Any

from gradeline_sdk import (
    WORK,
    Budget,
    Command,
    Context,
    Files,
    Finding,
    GraderError,
    Review,
    StyleOptions,
    ToolFailure,
    as_utf8,
)

from .build import sources_of
from .commands import HERE, LIBRARIES

RUFF = (
    *("ruff", "check", "--output-format=json", "--exit-zero", "--no-cache", "--no-fix"),
    *("--no-fix-only", "--ignore-noqa", "--no-respect-gitignore", "--no-force-exclude"),
)
INVALID_SETTINGS = 2


class PythonStyleOptions(StyleOptions):
    ruff: str | None = None
    """The assignment's own `ruff.toml` or `pyproject.toml`, in place of the default rules."""


def review(context: Context, files: Files, options: PythonStyleOptions) -> Review:
    sources = {path: text.encode() for path, text in sources_of(files).items()}
    if not sources:
        return Review()
    name, rules = _rules(context, options.ruff)
    command = Command(
        argv=(*RUFF, f"--config=/mnt/rules/{name}", "--", *sources),
        env={**LIBRARIES, "RAYON_NUM_THREADS": "1"},
        mounts={"rules": context.store(rules)},
    )
    done = context.run(command, sources, budget=Budget(cpu_seconds=20, output_mb=64))
    complaint = done.stderr.decode(errors="replace")
    if done.exit_code == INVALID_SETTINGS and options.ruff and "panic" not in complaint:
        raise GraderError(f"The assignment's style rules are invalid.\n{complaint}")
    if done.exit_code or done.limit:
        raise ToolFailure(
            "The style checker broke down on this code. "
            "Look for an enormous file, or very deep nesting.",
            complaint,
        )
    findings = [_finding(remark) for remark in json.loads(done.stdout)]
    unreadable = sorted({it.file for it in findings if it.rule == "invalid-syntax"})
    return Review(
        findings=tuple(finding for finding in findings if finding.file not in unreadable),
        unreadable=tuple(unreadable),
    )


def _rules(context: Context, choice: str | None) -> tuple[str, Files]:
    """The name of the settings file, and that file with those beside it that it may extend."""
    if choice is None:
        return "rules.toml", {"rules.toml": (HERE / "rules.toml").read_bytes()}
    path = PurePosixPath(choice)
    beside = context.assignment_files("/".join(path.parent.parts))
    files = {name: beside[name] for name in beside if "/" not in name and name.endswith(".toml")}
    files[path.name] = context.assignment_file(path.as_posix())
    return path.name, {name: as_utf8(content) for name, content in files.items()}


def _finding(remark: dict[str, Any]) -> Finding:
    return Finding(
        file=remark["filename"].removeprefix(f"{WORK}/"),
        line=remark["location"]["row"],
        column=remark["location"]["column"],
        rule=remark["code"] or remark["name"],
        message=remark["message"],
        explanation=(remark["fix"] or {}).get("message") or "",
    )
