"""A class's grading: its list and progress, sharing it out, blind grading, and release."""

from collections import Counter

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import plural
from sqlalchemy import select, true

from ..accounts.models import User
from ..accounts.site_address import site_address
from ..assignments.models import Assignment
from ..assignments.services import log
from ..courses import sections
from ..dashboard.facts import ids_in, labels_of
from ..submissions.models import TeamMember
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import search_text
from ..web.paging import PAGE_SIZE, Page
from ..web.routes import Routes
from ..web.site import reading, writing
from . import piles, presence, release, sharing
from .blind import alias
from .piles import Paper, State
from .rubric_files import settings_for
from .rubrics import rubric_of
from .selection import id_in, kept_arguments, opened, selection_of
from .totals import totals_of

routes = Routes()


@routes.get("/assignments/<id:assignment>/marking", STAFF)
def queue(assignment: Assignment) -> ResponseReturnValue:
    blind = opened(assignment).blind
    number = request.args.get("page", 1, type=int)
    if number < 1:
        abort(400, "Pages are numbered from 1.")
    with reading() as session:
        selection = selection_of(session, assignment, blind=blind)
        wanted, state = search_text().casefold(), request.args.get("state", "")
        papers = [
            paper
            for paper in selection.papers
            if (not state or state == paper.state.name.lower())
            and (not wanted or wanted in _searched(paper, blind=blind).casefold())
        ]
        shown = papers[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
        failing = {id: ids_in(it) for id, it in piles.failures_in(session, shown).items()}
        present = presence.others(session, assignment.id, visit().user.id, visit().arrived_at)
        items = (item for group in rubric_of(session, assignment.id) for item in group.items)
        item_id = id_in(request.args.get("item"))
        return render_template(
            "marking/queue.html",
            assignment=assignment,
            blind=blind,
            alias=alias,
            # Not the whole pile, which would linger as long as the template's own cycles.
            whose=selection.whose,
            order=selection.order,
            paper_count=len(selection.pile.papers),
            student_count=len(selection.pile.students),
            totals=totals_of(session, [paper.submission_id for paper in shown]),
            page=Page(shown, number, len(papers) > number * PAGE_SIZE),
            states=list(State),
            counts=Counter(paper.state for paper in selection.pile.papers),
            shares=_shares(selection.pile),
            staff={user.id: user.name for user in sharing.staff_of(session, assignment.course_id)},
            failing=failing,
            labels=labels_of(session, {id for ids in failing.values() for id in ids}),
            present=present,
            released=sum(each.is_released for each in selection.pile.students),
            first=piles.next_ungraded(selection.papers, None, present),
            item=next((each for each in items if each.id == item_id), None),
            kept=kept_arguments(),
        )


@routes.form("/assignments/<id:assignment>/marking/sharing", INSTRUCTORS)
def share(assignment: Assignment) -> ResponseReturnValue:
    blind = opened(assignment).blind
    with reading() as session:
        staff = sharing.staff_of(session, assignment.course_id)
        names = [*sections.names_in(session, assignment.course_id), sharing.NO_SECTION]
        if request.method == "GET":
            return render_template(
                "marking/sharing.html", assignment=assignment, staff=staff, names=names, blind=blind
            )
        how = request.form.get("how")
        fields = {name: f"section:{name}" if how == "sections" else "markers" for name in names}
        wanted = {name: request.form.getlist(field, type=int) for name, field in fields.items()}
        if how != "stop" and not any(wanted.values()):
            flash("Tick at least one of the staff.", "bad")
            return redirect(request.url)
        pile = piles.pile_of(session, assignment, true(), visit().arrived_at)
        allotted = {} if how == "stop" else sharing.allot(session, assignment, pile, wanted)
    with writing() as session:
        sharing.store(session, assignment, allotted, actor_id=visit().user.id)
    left = sum(not (it.state.is_done or allotted.get(it.students[0].id)) for it in pile.papers)
    flash("The grading is shared out." if allotted else "The grading is not shared out.")
    if allotted and left:
        flash(f"None of those whom you ticked can take {plural(left, 'submission')}.", "bad")
    return redirect(url_for("marking.queue", assignment=assignment, whose="all"))


@routes.post("/assignments/<id:assignment>/marking/blind", INSTRUCTORS)
def set_blind(assignment: Assignment) -> ResponseReturnValue:
    blind = request.form.get("blind") == "on"
    with writing() as session:
        settings = settings_for(session, assignment)
        if settings.blind != blind:
            settings.blind = blind
            change = f"turned blind grading {'on' if blind else 'off'}"
            log(session, assignment, "assignment", change, visit().user.id)
    flash("Grading is blind." if blind else "Graders see students' names.")
    return redirect(url_for("marking.share", assignment=assignment))


@routes.post("/assignments/<id:assignment>/marking/release", INSTRUCTORS)
def release_grades(assignment: Assignment) -> ResponseReturnValue:
    pile = _chosen(assignment)
    with writing() as session:
        address, actor_id = site_address(session), visit().user.id
        done = release.release(
            session, assignment, pile.counting, site_address=address, actor_id=actor_id
        )
    if done.released:
        who = plural(done.released, "student")
        flash(f"Released to {who}, of whom {done.mailed or 'none'} will get a mail.")
    elif not done.held_back:
        flash("There was nothing new to release.")
    if done.held_back:
        who = plural(done.held_back, "student")
        flash(f"Not released to {who}, whose grading isn't finished. Release again then.", "bad")
    if done.unmailed:
        who = plural(done.unmailed, "student")
        flash(f"No mail went to {who}: they have no address, or this site sends no mail.", "bad")
    return _back(assignment)


@routes.post("/assignments/<id:assignment>/marking/withdraw", INSTRUCTORS)
def withdraw(assignment: Assignment) -> ResponseReturnValue:
    ids = [each.id for each in _chosen(assignment).students]
    with writing() as session:
        number = release.withdraw(session, assignment, ids, actor_id=visit().user.id)
    flash(f"Withdrawn from {plural(number, 'student')}.")
    return _back(assignment)


def _chosen(assignment: Assignment) -> piles.Pile:
    """The class, or the team that the form names."""
    team_id = id_in(request.form["team"]) or abort(400) if "team" in request.form else None
    members = select(TeamMember.user_id).filter_by(assignment_id=assignment.id, team_id=team_id)
    with reading() as session:
        reached = User.id.in_(members) if team_id else true()
        return piles.pile_of(session, assignment, reached, visit().arrived_at)


def _back(assignment: Assignment) -> ResponseReturnValue:
    if submission_id := id_in(request.form.get("back_to")):
        return redirect(url_for("marking.sheet", submission=submission_id, **kept_arguments()))
    return redirect(url_for("marking.queue", assignment=assignment, **kept_arguments()))


def _searched(paper: Paper, *, blind: bool) -> str:
    named = (f"{each.name} {each.username}" for each in paper.students)
    return alias(paper.team_id) if blind else " ".join(named)


def _shares(pile: piles.Pile) -> dict[int | None, tuple[int, int]]:
    """How many each marker has finished, and of how many."""
    given = Counter(paper.marker_id for paper in pile.papers)
    done = Counter(paper.marker_id for paper in pile.papers if paper.state.is_done)
    return {marker_id: (done[marker_id], number) for marker_id, number in given.items()}
