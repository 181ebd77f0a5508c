"""What leaves in bulk: the gradebook as a table, and an assignment's submissions as files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from gradeline_feedback import format_points
from sqlalchemy import select
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses import sections
from ..courses.models import Course, Member
from ..database import Database
from ..deadlines.counting import counted
from ..marking.blind import alias, mask_of
from ..submissions.models import Submission, TeamMember
from ..times import format_time, on_the_clock
from ..web.access import visit
from . import spreadsheets
from .archives import Names
from .book import Book, Row
from .grade import Status, rounded
from .students import blind_ids, searched, students_of

STUDENTS_AT_A_TIME = 100


def gradebook_rows(session: Session, course: Course, book: Book) -> list[spreadsheets.Row]:
    students = searched(students_of(course.id), course.id).add_columns(Member.student_id)
    people = session.execute(students).all()
    section_names = sections.by_user(session, course.id)
    titles = [
        f"{each.current_version.title} ({format_points(each.current_version.max_score)})"
        for each in book.assignments
    ]
    if book.has_totals:
        titles += [*(f"{each.name} (%)" for each in book.scheme.categories), "Total (%)", "Letter"]
    table: list[spreadsheets.Row] = [
        ["Name", "Username", "Student ID", "Email", "Sections", *titles, "Notes"]
    ]
    for at in range(0, len(people), STUDENTS_AT_A_TIME):
        batch = people[at : at + STUDENTS_AT_A_TIME]
        rows = book.rows(session, [user.id for user, _ in batch])
        for user, student_id in batch:
            who = (
                user.name,
                user.username,
                student_id,
                user.email,
                "; ".join(section_names[user.id]),
            )
            table.append([*who, *_cells(book, rows[user.id])])
    return table


def _cells(book: Book, row: Row) -> list[str | float | None]:
    cells: list[str | float | None] = []
    notes = []
    dropped = row.total.dropped_ids if row.total else set()
    for each in book.assignments:
        grade, version = row.grades[each.id], each.current_version
        remarks = [*grade.remarks, *(["dropped"] if each.id in dropped else [])]
        if grade.score is None and grade.status not in (Status.NOTHING, Status.EXCUSED):
            remarks.append(grade.status.label.lower())
        score = grade.score
        if score and grade.max_score and grade.max_score != version.max_score:
            remarks.append(f"scaled from {format_points(score)}/{format_points(grade.max_score)}")
            score = rounded(score * version.max_score / grade.max_score)
        cells.append(grade.status.label if grade.excused else score)
        if remarks:
            notes.append(f"{version.title}: {', '.join(remarks)}")
    if total := row.total:
        cells += [each.percent for each in total.subtotals if book.scheme.categories]
        cells += [total.percent, total.letter]
    return [*cells, "; ".join(notes)]


def submission_files(
    database: Database, assignment: Assignment, *, every_attempt: bool
) -> Iterator[tuple[str, datetime, bytes]]:
    """A folder for each team, and an index. Only the files are read after the request has ended."""
    zone, now = assignment.course.time_zone, visit().arrived_at
    with database.read() as session:
        students = students_of(assignment.course_id).add_columns(TeamMember.team_id)
        in_teams = students.join(TeamMember, TeamMember.user_id == User.id)
        people = session.execute(in_teams.where(TeamMember.assignment_id == assignment.id)).all()
        is_blind = bool(blind_ids(session, [assignment.id]))
        found = counted(session, [assignment], [user.id for user, _ in people], now, staff=True)
        counting = {each.submission_id for each in found.values()}
        columns = (Submission.team_id, Submission.number, Submission.submitted_at)
        wanted = select(Submission.id, *columns, Submission.files_digest)
        wanted = wanted.filter_by(assignment_id=assignment.id)
        sent = session.execute(wanted.order_by(Submission.team_id, Submission.number)).all()
    teams: dict[int, list[User]] = defaultdict(list)
    for user, team_id in people:
        teams[team_id].append(user)
    names = Names()
    index_path = names.child("", "index.csv", "index")
    index: list[spreadsheets.Row] = [["Folder", "Names", "Submission", "Submitted", "Counts"]]
    folders = []
    for each in sent:
        if (team := teams.get(each.team_id)) and (every_attempt or each.id in counting):
            title = "+".join(user.username for user in team)
            who = "; ".join(user.name for user in team)
            if is_blind:
                title = who = alias(each.team_id)
            folder = names.child("", title, each.team_id)
            folder += f"/{each.number}" if every_attempt else ""
            folders.append((folder, each))
            when = format_time(each.submitted_at, zone, seconds=True)
            index.append(
                [folder[1:], who, each.number, when, "yes" if each.id in counting else "no"]
            )
    first = index_path[1:], on_the_clock(now, zone), spreadsheets.as_csv(index)
    return chain([first], _files(database, folders, zone, is_blind))


def _files(
    database: Database, folders: Sequence[tuple[str, Any]], zone: str, is_blind: bool
) -> Iterator[tuple[str, datetime, bytes]]:
    digests = [submission.files_digest for _, submission in folders]
    for (folder, submission), files in zip(
        folders, blobs.each_files(database, digests), strict=True
    ):
        if is_blind:
            with database.read() as session:
                files = mask_of(session, session.get_one(Submission, submission.id)).files(files)
        names, clock = Names(), on_the_clock(submission.submitted_at, zone)
        for path, content in files.items():
            yield names.file(folder, path)[1:], clock, content
