"""The forms of assignments."""

from wtforms import FileField

from ..deadlines.policy import Policy
from ..deadlines.schedule import Terms
from ..deadlines.services import require_sound
from ..web.forms import Form
from ..web.time_field import CourseTime


class DeadlineForm(Form):
    opens_at = CourseTime(
        "Opens", description="Until then, students see nothing of it. Leave it empty to open now."
    )
    due_at = CourseTime("Deadline", description="Leave it empty for no deadline.")
    closes_at = CourseTime(
        "Closes", description="Late work is taken until then. Leave it empty to take none."
    )

    @property
    def times(self) -> Terms:
        return Terms(self.opens_at.moment, self.due_at.moment, self.closes_at.moment)

    @property
    def policy(self) -> Policy:
        return Policy()

    def accepted(self) -> bool:
        """What is wrong with the whole is shown at the deadline."""
        if super().accepted():
            with self.refusals_at(self.due_at):
                require_sound(self.times, self.policy)
                return True
        return False


class FolderForm(Form):
    files = FileField(
        "The assignment's zip, or its files",
        description="A folder with assignment.toml, or a grader from Web-CAT, Gradescope, Autolab "
        "or Moodle VPL, or a Maven, Gradle or pytest project.",
        render_kw={"required": True, "multiple": True},
    )


class AssignmentForm(FolderForm, DeadlineForm):
    pass
