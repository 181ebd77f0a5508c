"""The form that takes a roster."""

from wtforms import FileField, TextAreaField

from ..web.forms import Form


class RosterForm(Form):
    files = FileField("A file", description="CSV or .xlsx, as your LMS or registrar exports it.")
    pasted = TextAreaField(
        "Or pasted text",
        description="Rows with their headings, or one username or address on each line.",
        render_kw={"rows": 6, "spellcheck": "false"},
    )
