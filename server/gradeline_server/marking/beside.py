"""The slot `comment_actions`, in which other features put buttons at the foot of a comment."""

from collections.abc import Callable

from flask import render_template
from gradeline_feedback import Comment
from gradeline_sdk import Finding
from markupsafe import Markup

from ..submissions.models import Submission


def comment_actions(submission: Submission) -> Callable[[Comment | Finding], str]:
    """For `to_html`."""

    def beside(part: Comment | Finding) -> str:
        if isinstance(part, Finding):
            return ""
        return Markup(render_template("marking/beside.html", submission=submission, comment=part))

    return beside
