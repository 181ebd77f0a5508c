"""The forms of accounts."""

from wtforms import BooleanField, PasswordField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length

from ..web.forms import Form, Line
from .passwords import MIN_LENGTH

AS_TYPED = {"autocapitalize": "none", "spellcheck": "false"}


class SignInForm(Form):
    username = Line(
        "Username",
        [DataRequired()],
        render_kw={"autocomplete": "username", **AS_TYPED},
    )
    password = PasswordField(
        "Password", [InputRequired()], render_kw={"autocomplete": "current-password"}
    )


class PasswordForm(Form):
    current = PasswordField(
        "Current password", [InputRequired()], render_kw={"autocomplete": "current-password"}
    )
    new = PasswordField(
        "New password",
        [InputRequired()],
        description=f"At least {MIN_LENGTH} characters.",
        render_kw={"autocomplete": "new-password", "minlength": MIN_LENGTH},
    )
    again = PasswordField(
        "New password, again",
        [InputRequired(), EqualTo("new", "The two new passwords differ.")],
        render_kw={"autocomplete": "new-password"},
    )


class TokenForm(Form):
    label = Line("What is the token for?", [DataRequired(), Length(max=100)])


class UserForm(Form):
    username = Line("Username", [DataRequired()], render_kw={"autocomplete": "off", **AS_TYPED})
    name = Line("Full name", [DataRequired(), Length(max=200)], render_kw={"autocomplete": "off"})
    is_admin = BooleanField("Administrator")
