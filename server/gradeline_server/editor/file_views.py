"""A draft's files: listing, editing, adding, renaming and deleting them."""

from collections.abc import Callable
from posixpath import basename, dirname

from flask import abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_pipeline.assignments.folder import FOLDERS, SETTINGS
from gradeline_pipeline.uploads.paths import folders_of
from gradeline_sdk import Files, under

from ..web.access import INSTRUCTORS
from ..web.forms import Form, refusals_flashed
from ..web.routes import Routes
from ..web.site import site
from ..web.transfers import MAX_REQUEST_BYTES, download, uploads
from . import drafts
from . import files as edits
from .forms import NewFileForm, RenameForm, UploadForm
from .models import Draft
from .pages import autosave, draft_page, snapshot

routes = Routes()


@routes.get("/drafts/<id:draft>/files", INSTRUCTORS)
def files(draft: Draft) -> ResponseReturnValue:
    return _files_page(draft)


@routes.post("/drafts/<id:draft>/files/text", INSTRUCTORS, max_bytes=2 * edits.MAX_EDITED_BYTES)
def store_file(draft: Draft) -> ResponseReturnValue:
    return autosave(draft, lambda: edits.typed_path(_open_path()))


@routes.get("/drafts/<id:draft>/files/download", INSTRUCTORS)
def download_file(draft: Draft) -> ResponseReturnValue:
    path = _open_path() or SETTINGS
    content = snapshot(draft).files.get(path)
    return abort(404) if content is None else download(basename(path), content)


@routes.post("/drafts/<id:draft>/files/new", INSTRUCTORS)
def create_file(draft: Draft) -> ResponseReturnValue:
    form = NewFileForm()
    with form.refusals_at(form.new_path):
        path = edits.typed_path(form.new_path.data)
        if form.new_path.data.endswith("/") or path in FOLDERS:
            form.new_path.errors = ["Add the file's name. A folder appears with its first file."]
        else:
            return _changing(draft, lambda files: edits.creating(files, path), path)
    return _files_page(draft, new_form=form), 422


@routes.post("/drafts/<id:draft>/files/upload", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def upload_files(draft: Draft) -> ResponseReturnValue:
    form = UploadForm()
    with form.refusals_at(form.files):
        new = edits.uploaded_files(uploads(), form.folder.data, unpack=form.unpack.data)
        replaced = len(new.keys() & snapshot(draft).files.keys())
        response = _changing(draft, lambda files: edits.adding(files, new), min(new, default=""))
        flash(f"Files added: {len(new) - replaced}. Replaced: {replaced}.")
        return response
    return _files_page(draft, upload_form=form), 422


@routes.post("/drafts/<id:draft>/files/rename", INSTRUCTORS)
def rename_file(draft: Draft) -> ResponseReturnValue:
    form = RenameForm()
    with form.refusals_at(form.renamed):
        path = edits.typed_path(form.renamed.data)
        return _changing(draft, lambda files: edits.renaming(files, _open_path(), path), path)
    return _files_page(draft, rename_form=form), 422


@routes.post("/drafts/<id:draft>/files/delete", INSTRUCTORS)
def delete_file(draft: Draft) -> ResponseReturnValue:
    path = _open_path()
    with refusals_flashed():
        response = _changing(draft, lambda files: edits.deleting(files, path), dirname(path))
        flash(f"{path} is deleted.")
        return response
    return redirect(url_for("editor.files", draft=draft), 303)


def _open_path() -> str:
    return request.args.get("path", "")


def _changing(
    draft: Draft, edit: Callable[[Files], drafts.Changes], then_open: str
) -> ResponseReturnValue:
    drafts.change(site().database, draft.id, edit)
    return redirect(url_for("editor.files", draft=draft, path=then_open or None), 303)


def _files_page(draft: Draft, **refused: Form) -> str:
    all_files, path = snapshot(draft).files, _open_path()
    content, inside = all_files.get(path), under(all_files, path)
    folder = path if inside else dirname(path)
    by_folder: dict[str, list[str]] = {}
    for each in sorted(all_files, key=lambda each: (dirname(each), each)):
        by_folder.setdefault(dirname(each), []).append(each)
    forms = {"new_form": NewFileForm(), "upload_form": UploadForm(), "rename_form": RenameForm()}
    forms["new_form"].process(new_path=f"{folder}/" if folder else path if content is None else "")
    forms["upload_form"].process(folder=folder)
    forms["rename_form"].process(renamed=path)
    return draft_page(
        "files.html",
        draft,
        by_folder=by_folder,
        folders=sorted({*FOLDERS, *(each[:-1] for at in all_files for each in folders_of(at))}),
        path=path,
        content=content,
        inside=inside,
        text=None if content is None else edits.editable_text(content),
        seen=edits.fingerprint(content),
        **(forms | refused),
    )
