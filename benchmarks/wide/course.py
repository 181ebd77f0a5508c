"""The generated course in which the jobs run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..pages.term import support

ASSIGNMENTS, ATTEMPTS = 10, 5
Ready = tuple[str, Callable[[], object]]
"""A job's size in words, and the part of it that is timed."""


@dataclass(frozen=True)
class Course:
    world: Any
    data: Path
    regrade_id: int
    scale: float

    def sized(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    @property
    def students(self) -> int:
        return students_at(self.scale)

    @property
    def submissions(self) -> int:
        return self.students * ASSIGNMENTS * ATTEMPTS

    def fetching(self, url: str, reader: str = "instructor") -> Callable[[], object]:
        """It keeps nothing of the reply, so the memory is the server's."""
        client = (self.world.program if url.startswith("/api/") else self.world.browser)(reader)
        return lambda: sum(map(len, good(client.get(url)).response))


def students_at(scale: float) -> int:
    return max(2, round(200 * scale))


def good(reply: Any) -> Any:
    if reply.status_code >= 400:
        raise RuntimeError(f"{reply.request.path}: {support.text_of(reply)[:2000]}")
    return reply
