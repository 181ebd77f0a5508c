"""The forms of a request, of its answer, and of the window."""

from wtforms import BooleanField, IntegerField, SelectField, TextAreaField
from wtforms.validators import NumberRange, Optional

from ..marking.entries import MAX_TEXT_CHARACTERS
from ..web.forms import Form, Line
from ..web.time_field import CourseTime
from .windows import MAX_DAYS

_PROSE = {"rows": 4, "required": True, "maxlength": MAX_TEXT_CHARACTERS}


class AskForm(Form):
    item = SelectField("What is it about?", validate_choice=False, render_kw={"required": True})
    text = TextAreaField(
        "Why should it be looked at again?",
        description="Say what your code does, and where. You can ask about each item once.",
        render_kw=_PROSE,
    )


class AnswerForm(Form):
    text = TextAreaField("Your answer", render_kw=_PROSE)
    strike = BooleanField()
    points = Line(
        "Points to give back",
        description="If any. They appear as extra credit.",
        render_kw={"inputmode": "decimal", "size": 6, "autocomplete": "off"},
    )


class WindowForm(Form):
    days = IntegerField(
        "Days after a student's grade is released", [Optional(), NumberRange(1, MAX_DAYS)]
    )
    closes = CourseTime(
        "Or until",
        description="Use this for an assignment that is never released by hand. With both, each "
        "student has until the later. With neither, no requests are taken.",
    )
