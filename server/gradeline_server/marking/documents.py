"""A submission's PDFs and images, which a worker draws and browsers get only as PNG."""

from collections.abc import Iterable

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..jobs import queue
from .models import Rendering

DRAW = "draw"
"""The kind of job whose subject is a rendering."""
SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
MAX_DOCUMENTS = 20
MAX_PAGES = 100
"""In one submission."""


class Page(BaseModel):
    digest: str
    width: int
    height: int
    text: str


class Document(BaseModel):
    path: str
    pages: list[Page]
    problem: str = ""


def document_paths(paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if path.lower().endswith(SUFFIXES))[:MAX_DOCUMENTS]


def rendering_of(session: Session, submission_id: int, *, blind: bool) -> Rendering | None:
    return session.scalar(select(Rendering).filter_by(submission_id=submission_id, blind=blind))


def documents_in(rendering: Rendering | None) -> list[Document] | None:
    """None until they are drawn."""
    if rendering is None or rendering.documents is None:
        return None
    return [Document.model_validate(each) for each in rendering.documents]


def ask_for(session: Session, submission_id: int, *, blind: bool, user_id: int) -> None:
    if rendering_of(session, submission_id, blind=blind) is None:
        rendering = Rendering(submission_id=submission_id, blind=blind)
        session.add(rendering)
        session.flush()
        queue.add(session, DRAW, rendering.id, user_id)
