"""Saving a draft. The latest typing wins, and whatever it displaces is kept."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from gradeline_sdk import Files, decode, is_text
from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from .. import blobs
from .models import CodeDraft, KeptDraft

MAX_TEXT_BYTES = 200_000
MAX_TEXTS_BYTES = 1_000_000
MAX_KEPT = 20
OVERWRITTEN = "Typed in another tab or on another device"


@dataclass(frozen=True)
class Content:
    """A draft's files, as `CodeDraft` has them."""

    texts: dict[str, str]
    stored: dict[str, str]

    @classmethod
    def of_row(cls, row: CodeDraft | KeptDraft) -> "Content":
        return cls(row.texts, row.stored)

    @classmethod
    def of_blobs(cls, files: Files) -> "Content":
        """Each file must be a blob already, as those of assignments and submissions are."""
        found, room_bytes = cls({}, {}), MAX_TEXTS_BYTES // 2
        for path, content in sorted(files.items(), key=lambda file: len(file[1])):
            if len(content) <= min(MAX_TEXT_BYTES, room_bytes) and (
                not content or is_text(content)
            ):
                found.texts[path] = decode(content)
                room_bytes -= len(content)
            else:
                found.stored[path] = hashlib.sha256(content).hexdigest()
        return found

    def files(self, session: Session) -> Files:
        typed = {path: text.encode() for path, text in self.texts.items()}
        return typed | {path: blobs.get(session, digest) for path, digest in self.stored.items()}


@dataclass(frozen=True)
class Change:
    """What one open page sends."""

    content: Content
    revision: int
    """The one that the page last had."""
    writer: str
    sequence: int


@dataclass(frozen=True)
class Desk:
    """One person's work on one assignment. Changes need a session that writes."""

    session: Session
    assignment_id: int
    user_id: int

    @property
    def draft(self) -> CodeDraft | None:
        return self.session.get(CodeDraft, (self.assignment_id, self.user_id))

    def kept(self) -> Select[KeptDraft]:
        own = select(KeptDraft).filter_by(assignment_id=self.assignment_id, user_id=self.user_id)
        return own.order_by(KeptDraft.id.desc())

    def is_ahead_of(self, change: Change) -> bool:
        """Whether the draft has typing that the change's page never saw."""
        draft = self.draft
        return (
            draft is not None
            and draft.revision != change.revision
            and draft.writer != change.writer
            and Content.of_row(draft) != change.content
        )

    def save(self, change: Change, now: datetime) -> int:
        """Gives the new revision. A save that was overtaken by its page's next changes nothing."""
        draft = self.draft
        if draft and draft.writer == change.writer and draft.sequence >= change.sequence:
            return draft.revision
        if draft and self.is_ahead_of(change):
            self.keep(Content.of_row(draft), OVERWRITTEN, draft.saved_at)
        elif draft and (deleted := _deleted(Content.of_row(draft), change.content)):
            self.keep(Content.of_row(draft), f"Before you deleted {deleted}", draft.saved_at)
        return self._write(change.content, change.writer, change.sequence, now)

    def replace(self, content: Content, reason: str, now: datetime) -> None:
        if (draft := self.draft) and Content.of_row(draft) != content:
            self.keep(Content.of_row(draft), reason, draft.saved_at)
        self._write(content, "", 0, now)

    def keep(self, content: Content, reason: str, saved_at: datetime) -> None:
        latest = self.session.scalar(self.kept().limit(1))
        if latest and Content.of_row(latest) == content:
            return
        ids = {"assignment_id": self.assignment_id, "user_id": self.user_id}
        self.session.add(KeptDraft(**ids, **vars(content), reason=reason, saved_at=saved_at))
        self.session.flush()
        oldest = self.kept().with_only_columns(KeptDraft.id).offset(MAX_KEPT)
        self.session.execute(delete(KeptDraft).where(KeptDraft.id.in_(oldest)))

    def _write(self, content: Content, writer: str, sequence: int, now: datetime) -> int:
        draft = self.draft or CodeDraft(
            assignment_id=self.assignment_id, user_id=self.user_id, revision=0
        )
        draft.texts, draft.stored = content.texts, content.stored
        draft.writer, draft.sequence, draft.saved_at = writer, sequence, now
        draft.revision += 1
        self.session.add(draft)
        return draft.revision


def _deleted(old: Content, new: Content) -> str | None:
    """A file that is gone, and not just renamed."""
    before, after = old.texts | old.stored, new.texts | new.stored
    gone = (path for path in before if path not in after and before[path] not in after.values())
    return next((path for path in gone if before[path]), None)


def saved_files(session: Session, assignment_id: int, user_id: int) -> Files | None:
    """None if they have never changed anything in the editor."""
    draft = Desk(session, assignment_id, user_id).draft
    return Content.of_row(draft).files(session) if draft else None
