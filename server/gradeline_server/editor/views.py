"""A draft's chain, and reviewing, saving and discarding the draft."""

from contextlib import suppress
from dataclasses import asdict

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_pipeline import InvalidPlugin, own_plugins
from gradeline_pipeline.assignments.folder import SETTINGS

from ..assignments.forms import DeadlineForm
from ..courses.models import Course
from ..plugins.checks import await_checks
from ..refusal import Refusal
from ..web.access import INSTRUCTORS, visit
from ..web.differences import differences
from ..web.forms import refusals_flashed
from ..web.routes import Routes, Thing
from ..web.site import site, writing
from ..web.transfers import zip_download
from . import drafts, saving
from .chain import edited_settings, form_data, read_chain
from .files import MAX_EDITED_BYTES, fingerprint
from .models import Draft
from .pages import autosave, draft_page, reviewed, snapshot
from .verdicts import offered_steps, unchecked_plugins, verdict_on

routes = Routes(draft=Thing(Draft, lambda session, draft: session.get_one(Course, draft.course_id)))


@routes.get("/drafts/<id:draft>", INSTRUCTORS)
def chain(draft: Draft) -> ResponseReturnValue:
    database, seen = site().database, snapshot(draft)
    try:
        if unchecked := unchecked_plugins(database, seen.files):
            return draft_page("unchecked.html", draft, unchecked=unchecked)
        data = form_data(read_chain(seen.files[SETTINGS]), offered_steps(database, seen))
    except (Refusal, InvalidPlugin) as refusal:
        return draft_page("unreadable.html", draft, problem=str(refusal))
    data["verdict"] = asdict(verdict_on(database, seen, visit().user.id))
    return draft_page("chain.html", draft, data=data, seen=fingerprint(seen.files[SETTINGS]))


@routes.post("/drafts/<id:draft>/plugins", INSTRUCTORS)
def check_plugins(draft: Draft) -> ResponseReturnValue:
    with refusals_flashed(), suppress(InvalidPlugin):  # The chain page shows that one itself.
        own = own_plugins(snapshot(draft).files)
        await_checks(site().database, draft.course_id, own, actor_id=visit().user.id)
    return redirect(url_for("editor.chain", draft=draft), 303)


@routes.post("/drafts/<id:draft>/chain", INSTRUCTORS, max_bytes=4 * MAX_EDITED_BYTES)
def store_chain(draft: Draft) -> ResponseReturnValue:
    return autosave(
        draft,
        lambda: SETTINGS,
        edited_settings,
        lambda seen: (
            asdict(verdict_on(site().database, seen, visit().user.id)) | {"title": seen.draft.title}
        ),
    )


@routes.form("/drafts/<id:draft>/review", INSTRUCTORS)
def review(draft: Draft) -> ResponseReturnValue:
    database, form = site().database, DeadlineForm()
    if form.accepted():
        with refusals_flashed():
            assignment_id = saving.save(
                database, reviewed(draft), form.times, actor_id=visit().user.id
            )
            flash(
                "The version is saved, and new uploads use it. For earlier ones, regrade in Scores."
                if draft.assignment_id
                else "The assignment is published."
            )
            return redirect(url_for("assignments.show", assignment=assignment_id), 303)
    seen = snapshot(draft)
    if merge := saving.merge_for(database, seen):
        own = drafts.applied(merge.theirs, merge.conflicts)
        conflicts = differences(merge.theirs, own, with_renames=False)
        theirs = differences(seen.base, merge.theirs)
        return draft_page("merge.html", seen.draft, merge=merge, theirs=theirs, conflicts=conflicts)
    try:
        folder, problems = seen.folder(database, visit().user.id), ""
    except Refusal as refusal:
        folder, problems = None, str(refusal)
    changes = differences(seen.base, seen.files) if draft.assignment_id else []
    page = draft_page(
        "review.html", seen.draft, form=form, folder=folder, problems=problems, changes=changes
    )
    return page, 422 if request.method == "POST" else 200


@routes.post("/drafts/<id:draft>/merge", INSTRUCTORS)
def merge(draft: Draft) -> ResponseReturnValue:
    with refusals_flashed():
        seen = reviewed(draft)
        if found := saving.merge_for(site().database, seen):
            if found.version.id != request.form.get("version", type=int):
                raise Refusal("Yet another version was saved in the meantime. Look again.")
            sides = {path: request.form.get(f"side:{path}", "") for path in found.conflicts}
            saving.catch_up(site().database, seen, found, sides)
            flash(f"The draft now builds on version {found.version.number}.")
    return redirect(url_for("editor.review", draft=draft), 303)


@routes.post("/drafts/<id:draft>/discard", INSTRUCTORS)
def discard(draft: Draft) -> ResponseReturnValue:
    with writing() as session:
        drafts.discard(session, draft.id)
    flash("The draft is discarded.")
    return redirect(url_for("assignments.index", course=draft.course_id), 303)


@routes.get("/drafts/<id:draft>/download", INSTRUCTORS)
def download_draft(draft: Draft) -> ResponseReturnValue:
    return zip_download(f"{draft.title} draft", snapshot(draft).files)
