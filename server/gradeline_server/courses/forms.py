"""The forms of courses."""

from wtforms import SelectChoice, SelectField, SelectMultipleField
from wtforms.validators import DataRequired, Length

from ..accounts.forms import AS_TYPED
from ..times import zone_names
from ..web.forms import Form, Line
from .models import Joining, Role


def _zones() -> list[SelectChoice]:
    named = (SelectChoice(name, name.replace("_", " ")) for name in zone_names())
    return [SelectChoice("", "Choose…"), *named]


class TitleForm(Form):
    title = Line("Title", [DataRequired(), Length(max=200)])


class CourseForm(TitleForm):
    time_zone = SelectField(
        "Time zone",
        [DataRequired("Choose the zone in which the course is taught.")],
        choices=_zones,
        description="Every time in the course is typed and shown in this zone.",
    )


class SettingsForm(CourseForm):
    joining = SelectField(
        "Who can join as a student",
        choices=[SelectChoice(each, each.label) for each in Joining],
        coerce=Joining,
    )


class CodeForm(Form):
    code = Line(
        "The code from your instructor",
        [DataRequired()],
        render_kw={"autocomplete": "off", **AS_TYPED},
    )


class NewCourseForm(CourseForm):
    instructor = Line("Instructor's username", [DataRequired()], render_kw=AS_TYPED)


class RoleForm(Form):
    role = SelectField(
        "Role",
        choices=[SelectChoice(role, role.label) for role in Role],
        coerce=Role,
        default=Role.STUDENT,
    )


class PlacementForm(Form):
    student_id = Line("Student ID", [Length(max=100)])
    sections = SelectMultipleField("Sections")
    new_section = Line("A new section", [Length(max=200)])

    def offer(self, names: list[str]) -> None:
        self.names = names
        self.sections.choices = [SelectChoice(each, each) for each in names]

    @property
    def chosen(self) -> list[str]:
        return [each for each in (*(self.sections.data or ()), self.new_section.data) if each]


class MemberForm(RoleForm):
    usernames = Line(
        "Usernames",
        [DataRequired()],
        description="One or several, with spaces or commas between them.",
        render_kw={"autocomplete": "off", **AS_TYPED},
    )
