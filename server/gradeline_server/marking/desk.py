"""All that the grading page shows of one submission."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flask import url_for
from gradeline_feedback import Reader, line_anchor, to_html
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..deadlines.counting import counted
from ..mends.effects import effects_of
from ..submissions.models import Submission, TeamMember
from ..web.access import visit
from .arithmetic import Line, lines_for, lines_of, sum_of
from .beside import buttons_for
from .blind import alias, is_blind, mask_of
from .document_views import pages_html
from .documents import document_paths, rendering_of
from .masks import Mask
from .models import Sheet
from .piles import state_of
from .reports import comments_for, marked_report
from .rubrics import rubric_of
from .selection import kept_arguments
from .sheets import marks_of
from .totals import subtotals_of, totals_of, waived_in
from .waivers import points_back
from .work import Work

MAX_LISTED_FINDINGS = 200


@dataclass(frozen=True)
class Desk:
    session: Session
    work: Work

    @cached_property
    def mask(self) -> Mask | None:
        """Here, blind grading holds for instructors too."""
        blind = is_blind(self.session, self.work.assignment.id)
        return mask_of(self.session, self.work.submission) if blind else None

    @cached_property
    def paths(self) -> dict[str, str]:
        """What each file is shown as."""
        paths = self.work.paths
        return self.mask.paths(paths) if self.mask else {path: path for path in paths}

    @cached_property
    def authors(self) -> list[User]:
        members = select(User).join(TeamMember).filter_by(team_id=self.work.submission.team_id)
        return list(self.session.scalars(members.order_by(User.id)))

    def counting(self) -> Submission | None:
        """This one, if it counts for any of its authors."""
        ids, now = [each.id for each in self.authors], visit().arrived_at
        standings = counted(self.session, [self.work.assignment], ids, now, staff=True).values()
        found = [each.submission_id for each in standings if each.submission_id]
        if self.work.submission.id in found:
            return self.work.submission
        return self.session.get(Submission, found[0]) if found else None

    def context(self) -> dict[str, Any]:
        session, work, submission = self.session, self.work, self.work.submission
        # First: what changes while the page is being made is then fetched by the next poll.
        stamp = stamp_of(session, submission)
        sheet = session.get(Sheet, submission.id)
        marks = {mark.id: mark for mark in marks_of(session, submission.id)}
        total = totals_of(session, [submission.id])[submission.id]
        report = marked_report(session, work, Reader(staff=True), self.mask)
        placed = report.review.comments if report.review else ()
        shown = {comment.id for comment in placed}
        unplaced = [mark for mark in marks.values() if mark.id not in shown]
        aside = tuple(comments_for(session, work.assignment.id, unplaced))
        old_code = tuple(marks[comment.id].old_code for comment in aside)
        if self.mask:
            aside, old_code = self.mask.everything((aside, old_code), self.paths)

        beside = buttons_for(work, report, marks)
        findings = [(step, it) for step in report.steps for it in step.findings if it.deduction]
        mend = effects_of(session, [submission.id], {}).get(submission.id)
        lines = lines_for(mend) + lines_of(
            total.out_of, subtotals_of(session, [submission.id]).get(submission.id, ())
        )
        if mend and (result_id := submission.current_result_id):
            id = submission.id
            back = waived_in(session, {id: result_id}, {id: mend})[id]
        else:
            back = points_back(work.result, marks.values())
        if back:
            lines.append(Line("Waived findings", back))
        sources = [*work.line_counts, *document_paths(work.result.other_files)]
        seen = sheet.seen_files if sheet else ()
        return {
            "assignment": work.assignment,
            "submission": submission,
            "blind": bool(self.mask),
            "who": alias(submission.team_id)
            if self.mask
            else ", ".join(it.name for it in self.authors),
            "counting": self.counting(),
            "revision": sheet.revision if sheet else 0,
            "stamp": stamp,
            "total": total,
            "state": state_of(total),
            "lines": lines,
            "automatic": work.result.score,
            "has_steps": bool(work.result.steps),
            "score": max(0, (work.result.score or 0) + sum_of(lines)),
            "max_score": work.result.max_score,
            "groups": rubric_of(session, work.assignment.id),
            "given": [mark.item_id for mark in marks.values() if not mark.set_aside],
            "files": [(self.paths[it], line_anchor(self.paths[it]), it in seen) for it in sources],
            "aside": [(it, marks[it.id], code) for it, code in zip(aside, old_code, strict=True)],
            "carried": sorted({it.carried_from for it in marks.values() if it.carried_from}),
            "findings": findings[:MAX_LISTED_FINDINGS],
            "beside": beside,
            "kept": kept_arguments(),
            "report": to_html(
                report,
                lambda it: url_for(
                    "submissions.attachment", submission=submission, number=it.number
                ),
                beside=beside,
            ),
            "pages": pages_html(
                submission,
                {path: self.paths[path] for path in work.result.other_files},
                placed,
                beside,
                blind=bool(self.mask),
            ),
        }


def stamp_of(session: Session, submission: Submission) -> str:
    """Changes whenever the page would, and is cheap enough to poll."""
    sheet = session.get(Sheet, submission.id)
    blind = is_blind(session, submission.assignment_id)
    rendering = rendering_of(session, submission.id, blind=blind)
    team = select(Submission.current_result_id).filter_by(team_id=submission.team_id)
    rubric = rubric_of(session, submission.assignment_id)
    facts = (
        sheet and (sheet.revision, sheet.finished_at, sheet.released_at, sheet.seen_files),
        blind,
        bool(rendering and rendering.documents is not None),
        session.scalars(team.order_by(Submission.number)).all(),
        [(group.category.id, group.category.revision) for group in rubric],
        [(item.id, item.revision) for group in rubric for item in group.items],
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
