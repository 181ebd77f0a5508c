"""The form of the mail server."""

from wtforms import IntegerField, PasswordField, SelectChoice, SelectField
from wtforms.validators import DataRequired, InputRequired, NumberRange, Regexp

from ..accounts.admin_forms import SiteAddressForm
from ..accounts.forms import AS_TYPED, MailAddress
from ..web.forms import Form, Line

PLAIN = Regexp(r"[ -~]*\Z", message="Only unaccented letters, digits and signs can be sent.")


class ServerForm(SiteAddressForm):
    host = Line(
        "Mail server",
        [DataRequired(), Regexp(r"[\w.:-]+\Z", message="Give only the host's name.")],
        description="Such as smtp.example.edu.",
        render_kw=AS_TYPED,
    )
    port = IntegerField("Port", [InputRequired(), NumberRange(1, 65535)], default=587)
    security = SelectField(
        "Encryption",
        choices=[
            SelectChoice("starttls", "STARTTLS (usually port 587)"),
            SelectChoice("tls", "TLS (usually port 465)"),
            SelectChoice("none", "None (only for a relay nearby)"),
        ],
    )
    username = Line(
        "Username",
        [PLAIN],
        description="Empty if the server asks for none.",
        render_kw={"autocomplete": "off", **AS_TYPED},
    )
    password = PasswordField(
        "Password",
        [PLAIN],
        description="Empty keeps the one that is stored.",
        render_kw={"autocomplete": "new-password"},
    )
    sender = MailAddress("Send from", [DataRequired()])


class TrialForm(Form):
    recipient = MailAddress("Send a test mail to", [DataRequired()])
