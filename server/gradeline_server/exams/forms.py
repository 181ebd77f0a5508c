"""The forms of an exam."""

from wtforms import BooleanField, IntegerField, TextAreaField
from wtforms.validators import InputRequired, NumberRange, Optional

from ..web.forms import Form
from .services import MAX_MINUTES


class ExamForm(Form):
    time_limit_minutes = IntegerField(
        "Time limit, in minutes",
        [Optional(), NumberRange(1, MAX_MINUTES)],
        description="From each student's Start, plus their extra time. Leave it empty for none.",
    )
    addresses = TextAreaField(
        "Allowed addresses",
        description="One to a line, like 192.0.2.7, 192.0.2.0/24 or 192.0.2.10-192.0.2.40. "
        "Leave it empty to allow all.",
        render_kw={"rows": 3, "spellcheck": "false"},
    )
    editor_only = BooleanField("Take work only from the editor, and no uploads")
    no_paste = BooleanField("Turn off pasting into the editor")


class AddedTimeForm(Form):
    minutes = IntegerField("Added minutes", [InputRequired(), NumberRange(0, MAX_MINUTES)])
