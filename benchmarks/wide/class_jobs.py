"""The jobs that go through all of a class's work."""

import random
from threading import Event

from gradeline_server import blobs
from gradeline_server.backups import back_up, restore
from gradeline_server.database import utc_now
from gradeline_server.jobs.models import Job
from gradeline_server.regrading.applying import edition_of
from gradeline_server.regrading.comparison import Comparer, store_comparison
from gradeline_server.regrading.models import Regrade
from gradeline_server.regrading.services import discard, in_preview
from gradeline_server.settings import Settings
from gradeline_server.similarity.handlers import Comparing
from gradeline_server.submissions.models import Submission
from sqlalchemy import delete, select, update

from ..similarity.speed import write_class
from ..workload import scratch
from .course import ASSIGNMENTS, ATTEMPTS, Course, Ready, good


def gradebook_csv(course: Course) -> Ready:
    url = f"{course.world.course_url}/gradebook.csv"
    return f"{course.students * ASSIGNMENTS:,} grades", course.fetching(url)


def gradebook_xlsx(course: Course) -> Ready:
    url = f"{course.world.course_url}/gradebook.xlsx"
    return f"{course.students * ASSIGNMENTS:,} grades", course.fetching(url)


def gradebook_by_api(course: Course) -> Ready:
    """Every page of it."""
    program = course.world.program("instructor")

    def run() -> None:
        url = f"/api{course.world.course_url}/grades"
        while url:
            url = good(program.get(url)).json["next"]

    return f"{course.students * ASSIGNMENTS:,} grades", run


def download_all(course: Course) -> Ready:
    url = f"{course.world.assignment_url}/submissions.zip?attempts=all"
    return f"{course.students * ATTEMPTS:,} submissions", course.fetching(url)


def regrade_preview(course: Course) -> Ready:
    """The job that compares all grades once the submissions are graded, and then the page."""
    database, show = course.world.database, course.fetching(f"/regrades/{course.regrade_id}")

    def run() -> None:
        with database.read() as session:
            regrade = session.get_one(Regrade, course.regrade_id)
            comparison = Comparer(session, regrade, utc_now()).plain()
        with database.write() as session:
            store_comparison(session, session.get_one(Regrade, regrade.id), comparison)
        show()

    return f"{course.students * ATTEMPTS:,} submissions", run


def regrade_apply(course: Course) -> Ready:
    browser, url = course.world.browser("instructor"), f"/regrades/{course.regrade_id}/apply"
    with course.world.database.read() as session:
        form = {"seen": edition_of(session.get_one(Regrade, course.regrade_id)), "never_lower": "y"}

    def run() -> None:
        assert "Applied." in good(browser.submit(url, form)).text

    return f"{course.students * ATTEMPTS:,} submissions", run


def regrade_start(course: Course) -> Ready:
    """It queues the gradings, which `python -m benchmarks` times."""
    browser, url = course.world.browser("instructor"), f"{course.world.assignment_url}/regrades"
    with course.world.database.write() as session:
        if earlier := in_preview(session, course.world.assignment.id):
            discard(session, earlier.id, actor_id=earlier.starter_id)
    return f"{course.students * ATTEMPTS:,} submissions", lambda: good(browser.submit(url))


def similarity(course: Course) -> Ready:
    """From the button to the list of pairs. Each student has 300 lines of their own."""
    world, own = course.world, {"assignment_id": course.world.assignment.id}
    with scratch() as folder, world.database.write() as session:
        team_ids = session.scalars(select(Submission.team_id).filter_by(**own).distinct()).all()
        write_class(folder, len(team_ids), 300)
        for number, team_id in enumerate(team_ids):
            files = blobs.pack_files({"Work.java": (folder / f"{number}/Work.java").read_bytes()})
            blobs.put(session, files)
            sent = update(Submission).filter_by(team_id=team_id).values(files_digest=files.digest)
            session.connection().execute(sent)
        session.execute(delete(Job))
    browser, url = world.browser("instructor"), f"{world.assignment_url}/similarity"

    def run() -> None:
        good(browser.submit(url))
        with world.database.read() as session:
            job = session.scalars(select(Job)).one()
        save = Comparing(world.database).run(job, Event())
        with world.database.write() as session:
            save(session)
            session.execute(delete(Job))
        assert "Passages" in good(browser.get(url)).text

    return f"{len(team_ids):,} submissions", run


def backup(course: Course) -> Ready:
    """The generated submissions share their files, so this first stores 2 kB for each."""
    chance = random.Random(1)
    packs = [blobs.pack(chance.randbytes(2000)) for _ in range(course.submissions)]
    with course.world.database.write() as session:
        blobs.put(session, *packs)
    settings, file = Settings(data_dir=course.data), course.data.with_name("backup")
    return f"{course.submissions:,} submissions", lambda: back_up(settings, file)


def restoring(course: Course) -> Ready:
    if not (file := course.data.with_name("backup")).exists():
        backup(course)[1]()
    settings = Settings(data_dir=course.data.with_name("restored"))
    return f"{course.submissions:,} submissions", lambda: restore(settings, file)


JOBS = (
    *(gradebook_csv, gradebook_xlsx, gradebook_by_api, download_all),
    *(regrade_preview, regrade_apply, regrade_start, similarity, backup, restoring),
)
