"""The form that puts a mended copy into use."""

from wtforms import HiddenField, TextAreaField

from ..web.forms import Form, Line


class UseForm(Form):
    deduction = Line(
        "Deduction, in points",
        description="It never takes the score below the original's.",
        render_kw={"inputmode": "decimal", "size": 6, "required": True, "autocomplete": "off"},
    )
    reason = TextAreaField(
        "What was mended",
        description="The student reads this.",
        render_kw={"rows": 2, "required": True, "maxlength": 10_000},
    )
    seen = HiddenField()
