"""The forms of operations."""

from wtforms.validators import DataRequired, Length

from ..web.forms import Form, Line


class MaintenanceForm(Form):
    message = Line(
        "Message for users",
        [DataRequired(), Length(max=1000)],
        description="Say when the site will be back, with the time zone.",
    )
