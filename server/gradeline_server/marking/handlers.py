"""The job that draws a submission's PDFs and images."""

import base64
import json
import subprocess
import sys
import threading
from dataclasses import dataclass
from typing import Any

from gradeline_pipeline import Grader
from sqlalchemy.orm import Session

from .. import blobs
from ..database import Database, storable
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from ..submissions.models import Submission
from .blind import mask_of
from .documents import DRAW, MAX_PAGES, Document, Page, document_paths
from .masks import Person
from .models import Rendering

WALL_SECONDS = 120
UNREADABLE = "This file can't be shown: it may be damaged, locked with a password, or too large."


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {DRAW: Drawing(database)}


@dataclass(frozen=True)
class Drawing:
    database: Database

    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self.database.read() as session:
            rendering = session.get_one(Rendering, job.subject_id)
            submission = session.get_one(Submission, rendering.submission_id)
            files = blobs.get_files(session, submission.files_digest)
            hidden = mask_of(session, submission).people if rendering.blind else ()
        documents: list[Document] = []
        packs: list[blobs.Packed] = []
        for path in document_paths(files):
            room = MAX_PAGES - len(packs)
            drawn = _drawn(files[path], hidden, room) if room and not cancel.is_set() else []
            pages = []
            for page in drawn:
                packs.append(blobs.pack(base64.b64decode(page["png"])))
                facts = {"digest": packs[-1].digest, "text": storable(page["text"])}
                pages.append(Page.model_validate(page | facts))
            problem = UNREADABLE if room else f"Only a submission's first {MAX_PAGES} pages show."
            if drawn:
                total = drawn[0]["total"]
                problem = f"Only {len(pages)} of its {total} pages show." * (len(pages) < total)
            documents.append(Document(path=path, pages=pages, problem=problem))
        return _saving(job, documents, packs)

    def fail(self, job: Job, reason: str) -> Save:
        return _saving(job, [], [])


def _drawn(content: bytes, hidden: tuple[Person, ...], max_pages: int) -> list[dict[str, Any]]:
    """As many pages as the program drew before it ended, for whatever reason."""
    request = {"content": base64.b64encode(content).decode(), "hidden": hidden}
    try:
        output = subprocess.run(
            [sys.executable, "-I", "-m", f"{__package__}.rasterise"],
            input=json.dumps(request | {"max_pages": max_pages}).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"OPENBLAS_NUM_THREADS": "1"},
            timeout=WALL_SECONDS,
        ).stdout
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
    return [json.loads(line) for line in output.split(b"\n")[:-1][:max_pages]]


def _saving(job: Job, documents: list[Document], packs: list[blobs.Packed]) -> Save:
    def save(session: Session) -> None:
        blobs.put(session, *packs)
        session.get_one(Rendering, job.subject_id).documents = [it.model_dump() for it in documents]

    return save
