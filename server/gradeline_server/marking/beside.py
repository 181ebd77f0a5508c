"""The buttons at the foot of a comment or a finding."""

from collections.abc import Callable, Mapping

from flask import get_template_attribute, render_template
from gradeline_feedback import Comment, Report
from gradeline_sdk import Finding
from markupsafe import Markup

from ..submissions.models import Submission
from .models import Mark
from .waivers import matched
from .work import Work


def comment_actions(submission: Submission) -> Callable[[Comment | Finding], str]:
    """For `to_html`: the slot in which other features put theirs."""

    def beside(part: Comment | Finding) -> str:
        if isinstance(part, Finding):
            return ""
        return Markup(render_template("marking/beside.html", submission=submission, comment=part))

    return beside


def buttons_for(
    work: Work, report: Report, marks: Mapping[int, Mark]
) -> Callable[[Comment | Finding], str]:
    """For the grading page. `report` is the staff's, so it has every finding that isn't waived."""
    waived = set(matched(work.result, marks.values()).values())
    positions = (
        f"{step_index}:{index}"
        for step_index, step in enumerate(work.result.steps)
        for index in range(len(step.findings))
        if (step_index, index) not in waived
    )
    findings = (finding for step in report.steps for finding in step.findings)
    keys = dict(zip(map(id, findings), positions, strict=True))
    waive_button = get_template_attribute("marking/parts.html", "waive_button")
    mark_buttons = get_template_attribute("marking/parts.html", "mark_buttons")
    slot = comment_actions(work.submission)

    def beside(part: Comment | Finding) -> str:
        if isinstance(part, Comment):
            return Markup(mark_buttons(part, marks[part.id], slot(part)))
        is_compile_error = part.severity == "error" and not part.deduction
        return "" if is_compile_error else Markup(waive_button(keys[id(part)]))

    return beside
