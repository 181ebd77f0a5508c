"""The code of each submission in the API, so that a program can keep or compare attempts."""

from base64 import b64encode

from gradeline_sdk import Source
from pydantic import BaseModel, Field

from .. import blobs
from ..api.routes import ApiRoutes
from ..submissions.models import Submission
from ..submissions.reading import AUTHORS_AND_STAFF, mask_for, report_of
from ..web.site import reading

routes = ApiRoutes()


class Sources(BaseModel):
    sources: tuple[Source, ...] = ()
    other_files: tuple[str, ...] = Field(default=(), description="The paths of the rest.")


class SubmittedFiles(BaseModel):
    files: dict[str, str] = Field(description="Each path's content, in Base64.")


@routes.read("/api/submissions/<id:submission>/sources", AUTHORS_AND_STAFF)
def get_sources(submission: Submission) -> Sources:
    """The text of the files that its report shows. There is none until it is graded."""
    with reading() as session:
        report = report_of(session, submission)
    return Sources(sources=report.sources, other_files=report.other_files) if report else Sources()


@routes.read("/api/submissions/<id:submission>/files", AUTHORS_AND_STAFF)
def get_files(submission: Submission) -> SubmittedFiles:
    """Its files, as they are graded."""
    with reading() as session:
        files = blobs.get_files(session, submission.files_digest)
        if mask := mask_for(session, submission):
            files = mask.files(files)
    return SubmittedFiles(files={path: b64encode(it).decode() for path, it in files.items()})
