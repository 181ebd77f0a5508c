"""The forms of teams."""

from wtforms import BooleanField, FileField, IntegerField, SelectChoice, SelectField, TextAreaField
from wtforms.validators import InputRequired, Length, NumberRange

from ..web.forms import Form, Line
from .models import Forming
from .settings import MAX_SIZE


class RuleForm(Form):
    formed_by = SelectField(
        "Teams",
        choices=[
            SelectChoice("", "None: everyone works alone"),
            SelectChoice(Forming.STAFF.value, "Instructors make them"),
            SelectChoice(Forming.STUDENTS.value, "Students invite each other"),
        ],
    )
    max_size = IntegerField("Largest team", [InputRequired(), NumberRange(2, MAX_SIZE)], default=2)


class ListForm(Form):
    teams = TextAreaField(
        "Teams",
        description="A team to a line, by username, email address or ID: ana, ben. A name by "
        "itself takes that student out of their team. Those whom you leave out stay together.",
        render_kw={"rows": 6, "spellcheck": "false"},
    )
    files = FileField(
        "Or a file", description="CSV or xlsx, such as the groups that your LMS exports."
    )


class RandomForm(Form):
    size = IntegerField("Team size", [InputRequired(), NumberRange(2, MAX_SIZE)])
    by_section = BooleanField("Keep each team within a section", default=True)


class CopyForm(Form):
    source = SelectField("Assignment", coerce=int)


class InvitationForm(Form):
    who = Line(
        "A classmate's username or email address",
        [InputRequired(), Length(max=254)],
        render_kw={"autocapitalize": "none", "autocomplete": "off"},
    )
