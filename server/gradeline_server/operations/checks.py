"""What `gradeline doctor` checks: everything that a host needs in order to serve and grade."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from gradeline_sandbox import Check, cache_dir
from gradeline_sandbox import checks as sandbox_checks
from gradeline_sdk import GraderError, Toolchain
from redis import RedisError

from ..assignments.folders import stored_folder
from ..database import Database
from ..errors import SetupError, StorageError
from ..jobs import statistics
from ..jobs.grading import versions_to_prepare
from ..mail.checks import mail_check
from ..refusal import Refusal
from ..settings import Settings
from ..sign_in.checks import sign_in_checks
from ..supervisor.valkey import valkey_program
from ..workbench.bundles import libraries_check
from .data import has_database

MIN_FREE_BYTES = 2 * 10**9
LONG_WAIT_SECONDS = 120

Progress = Callable[[str], None]


def checks(settings: Settings, progress: Progress) -> Iterator[Check]:
    toolchains: list[Toolchain] = []
    try:
        if has_database(settings):
            with closing(Database(settings)) as database:
                yield from _data_checks(settings, database, toolchains)
        else:
            yield Check(
                "Database", True, f"None yet. `serve` will make one in {settings.data_dir}."
            )
    except (SetupError, StorageError) as error:
        fix = (
            "Check that the database's server runs, and that GRADELINE_DATABASE_URL is right."
            if settings.database_url
            else "Run this as the folder's owner. If the file is damaged, use `gradeline restore`."
        )
        yield Check("Database", False, str(error), fix)
    if not settings.redis_url:
        yield _private_valkey(progress)
    yield libraries_check(progress)
    yield _disk("Disk for data", settings.data_dir, "move the data folder")
    yield _disk("Disk for toolchains", cache_dir(), "set GRADELINE_CACHE to another disk")
    yield from sandbox_checks(dict.fromkeys(toolchains), progress)


def _data_checks(
    settings: Settings, database: Database, toolchains: list[Toolchain]
) -> Iterator[Check]:
    """Adds to `toolchains` those of the assignments that workers keep ready."""
    with database.write() as session:
        versions = versions_to_prepare(session)
    engine = database.engine
    release = ".".join(map(str, engine.dialect.server_version_info or ()))
    yield Check("Database", True, f"{engine.url.database} on {engine.name} {release}.")
    if settings.redis_url:
        yield _redis(database)
    yield _queue(database)
    yield mail_check(database)
    yield from sign_in_checks(database)
    for version in versions:
        try:
            steps = stored_folder(database, version).steps
            toolchains += [step.plugin.toolchain for step in steps]
        except Refusal:
            fix = "Download it, and publish it again as a new version: the page names the cause."
            yield Check(f"Assignment {version.assignment_id}", False, "It can't be read.", fix)


def _redis(database: Database) -> Check:
    try:
        database.doorbell.queue.connection.ping()
    except RedisError as error:
        fix = "Start Redis, or correct GRADELINE_REDIS_URL. Until then, grading starts later."
        return Check("Redis", False, str(error), fix)
    return Check("Redis", True, "It answers.")


def _private_valkey(progress: Progress) -> Check:
    try:
        valkey_program(progress)
    except (GraderError, OSError) as error:
        return Check("Valkey", False, "It could not be installed.", str(error))
    return Check("Valkey", True, "Installed. `serve` starts it.")


def _queue(database: Database) -> Check:
    with database.read() as session:
        queue = statistics.queue_statistics(session)
        alive = sum(worker.is_alive for worker in statistics.workers(session))
    jobs = sum(queue.waiting.values()) + queue.running
    detail = f"Workers running: {alive}. Jobs to do: {jobs}."
    if not alive:
        return Check("Queue", not jobs, detail, "Start `gradeline serve` or `gradeline worker`.")
    if queue.longest_wait_seconds > LONG_WAIT_SECONDS:
        detail += f" One has waited {queue.longest_wait_seconds:.0f} s."
        return Check("Queue", False, detail, "Add cores, or `gradeline worker` on another host.")
    return Check("Queue", True, detail)


def _disk(name: str, folder: Path, alternative: str) -> Check:
    existing = next(each for each in (folder, *folder.parents) if os.path.exists(each))  # noqa: PTH110
    free_bytes = shutil.disk_usage(existing).free
    detail = f"{free_bytes / 10**9:.1f} GB free at {folder}."
    if free_bytes < MIN_FREE_BYTES:
        return Check(
            name, False, detail, f"Free up {MIN_FREE_BYTES // 10**9} GB, or {alternative}."
        )
    return Check(name, True, detail)
