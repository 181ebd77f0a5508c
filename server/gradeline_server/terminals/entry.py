"""What pages need of the terminal process."""

from flask import request

from ..assignments.models import Assignment
from .handover import CHANNEL, Handover


def handover() -> Handover | None:
    """None if the administrator has turned terminals off."""
    found: Handover | None = request.environ.get(CHANNEL)
    return found


def prepare_terminals(assignment: Assignment) -> bool:
    """Has its compiler started, and tells whether this server has terminals."""
    if found := handover():
        found.prepare(assignment.current_version.id)
    return found is not None
