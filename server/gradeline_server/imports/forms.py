"""The form that takes a download."""

from wtforms import FileField

from ..web.forms import Form


class DownloadForm(Form):
    files = FileField(
        "The zip of all submissions",
        description="From Canvas, Moodle, Blackboard, Brightspace or Gradescope, up to 1 GB.",
    )
    gradebook = FileField(
        "The LMS's gradebook (optional)",
        description="It tells whose work is whose, and you get it back with the grades filled in. "
        "From Moodle, give the assignment's grading worksheet.",
    )
