"""The forms of a user's own account."""

from typing import Any

from wtforms import PasswordField, ValidationError
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length

from ..mail.addresses import normal_address
from ..refusal import Refusal
from ..web.forms import Form, Line
from .policy import AccountPolicy

AS_TYPED = {"autocapitalize": "none", "spellcheck": "false"}


class MailAddress(Line):
    def __call__(self, **attributes: Any) -> Any:
        return super().__call__(inputmode="email", **AS_TYPED, **attributes)

    def pre_validate(self, form: Any) -> None:
        try:
            self.data = self.data and normal_address(self.data)
        except Refusal as refusal:
            raise ValidationError(str(refusal)) from None


def _current_password(label: str) -> PasswordField:
    return PasswordField(label, [InputRequired()], render_kw={"autocomplete": "current-password"})


class SignInForm(Form):
    username = Line(
        "Username",
        [DataRequired()],
        render_kw={"autocomplete": "username", **AS_TYPED},
    )
    password = _current_password("Password")


class NewPasswordForm(Form):
    new = PasswordField("New password", [InputRequired()])
    again = PasswordField(
        "New password, again",
        [InputRequired(), EqualTo("new", "The two new passwords differ.")],
        render_kw={"autocomplete": "new-password"},
    )

    def follow(self, policy: AccountPolicy) -> None:
        self.new.description = policy.password_advice
        self.new.render_kw = {"autocomplete": "new-password", "minlength": policy.password_length}


class PasswordForm(NewPasswordForm):
    current = _current_password("Current password")


class ChoosePasswordForm(NewPasswordForm):
    name = Line("Full name", [DataRequired(), Length(max=200)], render_kw={"autocomplete": "name"})


class ForgottenForm(Form):
    account = Line("Username or mail address", [DataRequired()], render_kw=AS_TYPED)


class RegistrationForm(Form):
    email = MailAddress("Mail address", [DataRequired()], render_kw={"autocomplete": "email"})


class AddressForm(RegistrationForm):
    current = _current_password("Your password")


class TokenForm(Form):
    label = Line("What is the token for?", [DataRequired(), Length(max=100)])
