"""What the demo's staff have done by hand, and what students have asked of them."""

from gradeline_feedback import Reader
from sqlalchemy import select, true
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.services import require_user
from ..assignments.models import Assignment
from ..courses.models import Role
from ..database import utc_now
from ..grades.models import RulingKind
from ..grades.rulings import rule
from ..marking import marks, sheets
from ..marking.marks import Content, Place
from ..marking.models import Kind
from ..marking.piles import pile_of
from ..marking.release import release
from ..marking.reports import marked_report
from ..marking.rubric_files import settings_for
from ..marking.rubrics import rubric_of
from ..marking.work import Work, work_of
from ..mends import services as mends
from ..mends.models import Mend
from ..regrade_requests import services as requests
from ..regrade_requests.items import items_of
from ..regrade_requests.models import State
from ..regrade_requests.windows import MAX_DAYS, set_window
from ..submissions.models import Submission
from . import classroom


def mend_a_copy(session: Session, lab: Assignment) -> None:
    files = blobs.pack_files(classroom.example(classroom.LAB).samples["perfect"].files)
    submission = _counting(session, lab)["ben"].submission
    mends.add_mend(session, submission, files, actor_id=require_user(session, Role.TA).id)


def grade_the_lab(session: Session, lab: Assignment) -> None:
    ta, instructor = (require_user(session, role).id for role in (Role.TA, Role.INSTRUCTOR))
    settings_for(session, lab)
    item_ids = {it.title: it.id for group in rubric_of(session, lab.id) for it in group.items}
    works = _counting(session, lab)
    for username, given in classroom.LAB_ITEMS.items():
        for title, words in given:
            _mark(session, works[username], Content(Kind.ITEM, item_id=item_ids[title]), words, ta)
    for content, words in [
        (Content(Kind.COMMENT, "Good: the goal is checked before anything is stored."), "< 1"),
        (
            Content(
                Kind.SUGGESTION,
                "A learner holds two freezes at most.",
                replacement="if (length % DAYS_PER_FREEZE == 0 && freezes < MAX_FREEZES) {",
            ),
            "length % DAYS",
        ),
    ]:
        _mark(session, works["student"], content, words, ta)
    mend_id = session.scalars(
        select(Mend.id).filter_by(submission_id=works["ben"].submission.id)
    ).first()
    reason = "A semicolon was missing, so nothing compiled."
    mends.use(session, works["ben"], mend_id or 0, 5, reason, seen_mend_id=None, actor_id=ta)
    for work in works.values():
        _finish(session, work, ta)
    absent = require_user(session, "ivan").id
    rule(session, lab.id, absent, RulingKind.EXCUSE, "Joined the course late", actor_id=instructor)
    counting = pile_of(session, lab, true(), utc_now()).counting
    release(session, lab, counting, site_address="", actor_id=instructor)
    set_window(session, lab, None, MAX_DAYS, actor_id=instructor)


def ask_for_regrades(session: Session, lab: Assignment) -> None:
    works = _counting(session, lab)
    for username, text in [
        ("farid", "The statement asks endDay to do both: to count the day, and to start the next."),
        ("chloe", "My tests do try a goal of 0, and a day with more minutes than the goal."),
        ("elena", "I earn a freeze every fifth day, as the statement says."),
    ]:
        work, user_id = works[username], require_user(session, username).id
        items = items_of(marked_report(session, work, Reader(staff=False)), is_mended=False)
        title = classroom.LAB_ITEMS[username][-1][0]
        item = next(each for each in items.values() if title in each.label)
        asked = requests.ask(
            session, work.submission, item, text, user_id=user_id, now=utc_now(), site_address=""
        )
    answer = "That part is right, but a learner can hold only two. Try fifteen days in a row."
    ta = require_user(session, Role.TA).id
    requests.answer(session, asked.id, State.DECLINED, answer, actor_id=ta, site_address="")


def begin_the_project(session: Session, project: Assignment) -> None:
    """One is finished and not released, one is in progress, and one is left for the visitor."""
    works, ta = _counting(session, project), require_user(session, Role.TA).id
    settings_for(session, project)
    praise = Content(Kind.COMMENT, "The fares are kept well apart from the routes.")
    _mark(session, works["student"], praise, "class Fares", ta)
    _finish(session, works["student"], ta)
    fault = Content(Kind.DEDUCTION, "Compare these fares with the statement's table.", 2)
    _mark(session, works["dev"], fault, "class Fares", ta)


def _counting(session: Session, assignment: Assignment) -> dict[str, Work]:
    """By username."""
    return {
        student.username: work
        for paper in pile_of(session, assignment, true(), utc_now()).papers
        if (work := work_of(session, session.get_one(Submission, paper.submission_id)))
        for student in paper.students
    }


def _mark(session: Session, work: Work, content: Content, words: str, actor_id: int) -> None:
    places = (
        Place(source.path, number, number)
        for source in work.result.sources
        for number, line in enumerate(source.text.split("\n"), 1)
        if words in line
    )
    marks.add_mark(session, work, content, next(places, Place()), actor_id=actor_id)


def _finish(session: Session, work: Work, actor_id: int) -> None:
    revision = sheets.sheet_for(session, work.submission).revision
    sheets.finish(session, work, revision, actor_id=actor_id)
