"""Asks for a check, and tells how it stands."""

from datetime import datetime
from typing import Literal

from gradeline_pipeline.checking.report import NamedCheck, Soundness
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from ..assignments.models import AssignmentVersion
from .courtesy import add_background
from .models import VersionCheck

CHECK = "check"
"""The kind of job whose subject is a version. Each does one stage."""


class CheckState(BaseModel):
    version: int
    status: Literal["unchecked", "running", "finished", "error"]
    sound: bool | None = Field(default=None, description="Null until it has finished.")
    checks: list[NamedCheck] = Field(default_factory=list, description="Those that are done.")
    finished_at: datetime | None = None
    error: str | None = None


def start_check(session: Session, version_id: int, *, requested: bool) -> None:
    """One that is under way just goes on."""
    check = session.get(VersionCheck, version_id)
    if check and not check.finished_at:
        check.requested |= requested
        return
    check = check or VersionCheck(version_id=version_id)
    check.requested = requested
    check.progress_json = check.soundness_json = check.finished_at = check.error = None
    session.add(check)
    add_background(session, CHECK, [version_id])


def state_of(session: Session, version: AssignmentVersion) -> CheckState:
    if not (check := session.get(VersionCheck, version.id)):
        return CheckState(version=version.number, status="unchecked")
    found = Soundness.model_validate_json(check.soundness_json) if check.soundness_json else None
    is_finished = bool(check.finished_at and not check.error)
    return CheckState(
        version=version.number,
        status="finished" if is_finished else "error" if check.error else "running",
        sound=found.sound if found and is_finished else None,
        checks=list(found.checks) if found else [],
        finished_at=check.finished_at,
        error=check.error,
    )
