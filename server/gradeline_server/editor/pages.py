"""What the pages of a draft share."""

from collections.abc import Callable
from typing import Any

from flask import render_template, request
from gradeline_sdk import Files

from ..assignments.models import Assignment
from ..refusal import Refusal
from ..web.site import reading, site
from . import drafts
from .drafts import Snapshot
from .files import ChangedElsewhere, fingerprint, writing_text
from .models import Draft


def snapshot(draft: Draft) -> Snapshot:
    return drafts.snapshot(site().database, draft.id)


def reviewed(draft: Draft) -> Snapshot:
    """The draft as the posted form saw it. Raises Refusal if it has changed since."""
    seen = snapshot(draft)
    drafts.require_revision(seen.draft, request.form.get("revision", type=int))
    return seen


def draft_page(template: str, draft: Draft, **values: Any) -> str:
    with reading() as session:
        assignment = session.get(Assignment, draft.assignment_id) if draft.assignment_id else None
    return render_template(f"editor/{template}", draft=draft, assignment=assignment, **values)


def autosave(
    draft: Draft,
    path: Callable[[], str],
    text_of: Callable[[bytes], bytes] = bytes,
    describe: Callable[[Snapshot], dict[str, Any]] = lambda seen: {},
) -> dict[str, Any]:
    """Stores the file that `autosave.js` sent, and gives the reply that it expects."""
    try:
        at, text = path(), text_of(request.files["files"].read())

        def edit(files: Files) -> drafts.Changes:
            return writing_text(files, at, text, request.form["seen"])

        seen = drafts.change(site().database, draft.id, edit)
    except ChangedElsewhere as elsewhere:
        return {"stored": False, "seen": elsewhere.fingerprint}
    except Refusal as refusal:
        return {"stored": False, "refusal": str(refusal)}
    return {"stored": True, "seen": fingerprint(seen.files[at]), **describe(seen)}
