"""Faults of the machine that grades, and words for the failures of tools."""

from gradeline_sdk import Ending, GraderError


class SandboxUnavailable(GraderError):
    """This machine can't run a sandbox. The message is the fix."""


def describe(ending: Ending) -> str:
    if ending.limit:
        return f"ran into its {ending.limit} limit"
    return f"ended with exit code {ending.exit_code}"


def tail(output: bytes) -> str:
    """As much of a tool's output as a message has room for."""
    return output[-8000:].decode(errors="replace").strip()
