"""`submission_metadata.json`, from what a step knows: neither the student nor the calendar."""

import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from gradeline_sdk import Context, decode

LONG_AGO, NEVER = "2000-01-01T00:00:00.000000+00:00", "2999-01-01T00:00:00.000000+00:00"
"""So that an autograder finds no submission late. The server applies the late penalties."""


@dataclass(frozen=True)
class Settings:
    title: str
    step_points: list[float]
    total_points: float

    @classmethod
    def of(cls, context: Context) -> "Settings":
        toml = tomllib.loads(decode(context.assignment_file("assignment.toml")))
        steps = [round(step.get("points", 0), 2) for step in toml.get("steps", [])]
        total = sum(steps) + toml.get("points", 0) + toml.get("manual_points", 0)
        return cls(toml.get("title", ""), steps, float(total))


def metadata(settings: Settings) -> dict[str, Any]:
    return {
        "id": 0,
        "created_at": datetime.now(UTC).isoformat(timespec="microseconds"),
        "assignment": {
            "id": 0,
            "course_id": 0,
            "title": settings.title,
            "total_points": str(settings.total_points),
            "release_date": LONG_AGO,
            "due_date": NEVER,
            "late_due_date": None,
            "group_size": None,
            "group_submission": False,
        },
        "submission_method": "upload",
        "users": [],
        "previous_submissions": [],
    }
