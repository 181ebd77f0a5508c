"""The job that checks a plugin in a sandbox."""

import threading
from dataclasses import dataclass

from gradeline_pipeline import Grader, InvalidPlugin, check_plugin
from gradeline_sandbox import cache_dir
from sqlalchemy.orm import Session

from .. import blobs
from ..database import Database, storable
from ..disk import require_room
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from ..refusal import Refusal
from .checks import CHECK
from .models import CheckedPlugin, PluginCheck
from .policy import stored_policy
from .services import add_plugin_version


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {CHECK: Checking(database)}


@dataclass(frozen=True)
class Checking:
    database: Database

    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self.database.read() as session:
            files_digest = session.get_one(PluginCheck, job.subject_id).files_digest
            files, policy = blobs.get_files(session, files_digest), stored_policy(session)
        try:
            description = check_plugin(files, policy)
        except InvalidPlugin as error:
            # If a full disk was the likely cause, the job waits for room and is tried again.
            require_room(cache_dir())
            return _refusing(job, str(error))
        description_json = description.model_dump_json()

        def save(session: Session) -> None:
            checked = session.get(CheckedPlugin, description.digest) or CheckedPlugin(
                digest=description.digest,
                files_digest=files_digest,
                description_json=description_json,
            )
            session.add(checked)
            check = session.get_one(PluginCheck, job.subject_id)
            check.status = "accepted"
            try:
                if check.upload_digest:
                    check.plugin_version_id = add_plugin_version(session, check, checked).id
            except Refusal as refusal:
                _refusing(job, str(refusal))(session)

        return save

    def fail(self, job: Job, reason: str) -> Save:
        return _refusing(job, f"The server could not check it. Tell an administrator.\n{reason}")


def _refusing(job: Job, error: str) -> Save:
    def save(session: Session) -> None:
        check = session.get_one(PluginCheck, job.subject_id)
        check.status = "refused"
        check.error = storable(error)

    return save
