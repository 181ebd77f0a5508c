"""A draft on its way to and from the editor's page."""

from typing import Any

from gradeline_pipeline import MAX_FILES, RejectedUpload
from gradeline_pipeline.uploads.paths import check_path, printable, relative_path
from itsdangerous import BadSignature, Signer
from pydantic import BaseModel, Field, ValidationError

from ..refusal import Refusal
from ..web.routes import MAX_ID
from ..web.site import site
from .drafts import MAX_TEXTS_BYTES, Change, Content

MAX_SAVE_BYTES = 4 * MAX_TEXTS_BYTES
UNREADABLE = "The server couldn't read this draft. Copy your code, and reload the page."


class Sent(BaseModel):
    texts: dict[str, str]
    stored: dict[str, str]
    revision: int
    writer: str = Field(pattern=r"^\w{1,40}$")
    sequence: int = Field(ge=0, le=MAX_ID)


def for_page(content: Content) -> dict[str, Any]:
    """Blobs are signed, so that a page can name only those that it was given."""
    signed = {path: _signer().sign(digest).decode() for path, digest in content.stored.items()}
    return {"texts": content.texts, "stored": signed}


def read_change(json: bytes) -> Change:
    """Raises Refusal."""
    try:
        sent = Sent.model_validate_json(json)
        stored = {path: _signer().unsign(signed).decode() for path, signed in sent.stored.items()}
    except (ValidationError, BadSignature):
        raise Refusal(UNREADABLE) from None
    if len(sent.texts) + len(stored) > MAX_FILES:
        raise Refusal(f"A draft can have {MAX_FILES:,} files. Delete some.")
    if sum(len(text.encode()) for text in sent.texts.values()) > MAX_TEXTS_BYTES:
        raise Refusal(
            f"A draft can hold {MAX_TEXTS_BYTES // 10**6} MB of text, and this is more. Undo what "
            "you last pasted, or delete a large file."
        )
    for path in (*sent.texts, *stored):
        if not _is_plain(path) or (path in stored and path in sent.texts):
            raise Refusal(f"A file can't be called “{printable(path)}”. Rename it.")
    return Change(Content(sent.texts, stored), sent.revision, sent.writer, sent.sequence)


def _is_plain(path: str) -> bool:
    try:
        check_path(path)
        return relative_path(path) == path
    except RejectedUpload:
        return False


def _signer() -> Signer:
    return Signer(site().settings.secret_key, salt="draft-file")
