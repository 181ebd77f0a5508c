"""Faults of the machine that grades."""

from gradeline_sdk import GraderError


class SandboxUnavailable(GraderError):
    """This machine can't run a sandbox. The message is the fix."""
