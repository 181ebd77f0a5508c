"""The administrator's forms about platforms."""

from wtforms import BooleanField
from wtforms.validators import DataRequired, Length

from ..accounts.admin_forms import SiteAddressForm
from ..accounts.forms import AS_TYPED
from ..web.forms import Line

HOSTED_CANVAS = {
    "title": "Canvas",
    "issuer": "https://canvas.instructure.com",
    "login_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
    "token_url": "https://sso.canvaslms.com/login/oauth2/token",
    "key_set_url": "https://sso.canvaslms.com/api/lti/security/jwks",
}


class RegistrationForm(SiteAddressForm):
    title = Line(
        "Name", [DataRequired(), Length(max=100)], description="What users call it, such as Moodle."
    )


class PlatformForm(RegistrationForm):
    issuer = Line("Issuer, or platform ID", [DataRequired(), Length(max=255)], render_kw=AS_TYPED)
    client_id = Line("Client ID", [DataRequired(), Length(max=255)], render_kw=AS_TYPED)
    login_url = Line("Authentication request URL", [DataRequired()], render_kw=AS_TYPED)
    token_url = Line("Access token URL", [DataRequired()], render_kw=AS_TYPED)
    key_set_url = Line("Public keyset URL", [DataRequired()], render_kw=AS_TYPED)
    audience = Line(
        "Audience",
        description="Only if the LMS names one, as Brightspace does.",
        render_kw=AS_TYPED,
    )
    is_on = BooleanField("On", default=True)
