"""The forms of assignments."""

from wtforms import FileField

from ..web.forms import Form
from ..web.time_field import CourseTime


class DeadlineForm(Form):
    due_at = CourseTime("Deadline", description="Leave it empty for no deadline.")


class FolderForm(Form):
    files = FileField(
        "Zip of the assignment's folder",
        description="The folder holds assignment.toml.",
        render_kw={"required": True},
    )


class AssignmentForm(FolderForm, DeadlineForm):
    pass
