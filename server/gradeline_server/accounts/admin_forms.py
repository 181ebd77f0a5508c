"""The administrator's forms about users and their rules."""

import re

from pydantic import TypeAdapter
from pydantic import ValidationError as Invalid
from sqlalchemy.orm import Session
from wtforms import BooleanField, IntegerField, ValidationError
from wtforms.validators import DataRequired, InputRequired, Length, NumberRange

from ..mail.addresses import normal_address
from ..refusal import Refusal
from ..settings import Address
from ..web.access import visit
from ..web.forms import Form, Line
from ..web.site import reading, site
from .forms import AS_TYPED, MailAddress
from .policy import KINDS, AccountPolicy
from .site_address import set_site_address, site_address


class ProfileForm(Form):
    name = Line("Full name", [DataRequired(), Length(max=200)], render_kw={"autocomplete": "off"})
    email = MailAddress("Mail address", description="Optional.")
    may_create_courses = BooleanField("May create courses")


class UserForm(ProfileForm):
    username = Line("Username", [DataRequired()], render_kw={"autocomplete": "off", **AS_TYPED})
    is_admin = BooleanField("Administrator")


def domains_in(typed: str) -> tuple[str, ...]:
    """People write a domain as example.edu, @example.edu or *.example.edu."""
    names = (each.lstrip("@*.") for each in re.findall(r"[^\s,;]+", typed))
    return tuple(dict.fromkeys(normal_address(f"x@{each}")[2:] for each in names))


class Domains(Line):
    def pre_validate(self, form: object) -> None:
        try:
            domains_in(self.data)
        except Refusal:
            raise ValidationError("Write domains, such as example.edu, parted by spaces.") from None


class PolicyForm(Form):
    password_length = IntegerField("Least length", [InputRequired(), NumberRange(8, 64)])
    password_kinds = IntegerField(
        "Kinds of character", [InputRequired(), NumberRange(1, 4)], description=f"Of {KINDS}."
    )
    password_avoids_username = BooleanField("Refuse a password that contains the username")
    registration = BooleanField("Let people sign up by themselves")
    allowed_domains = Domains(
        "Allowed domains", description="Such as example.edu, with its subdomains. Empty allows all."
    )
    denied_domains = Domains("Denied domains", description="These win over the allowed ones.")

    def policy(self) -> AccountPolicy:
        lists = {each.name: domains_in(each.data) for each in self if isinstance(each, Domains)}
        return AccountPolicy.model_validate(self.data | lists)


def _stored_address() -> str:
    with reading() as session:
        return site_address(session)


class SiteAddressForm(Form):
    """For settings that need the site's address. It asks unless the operator has given one."""

    site_address = Line(
        "This site's address",
        [DataRequired()],
        default=_stored_address,
        description="As users type it, such as https://grade.example.edu. Links begin with it.",
        render_kw=AS_TYPED,
    )

    def __init__(self, **defaults: object) -> None:
        super().__init__(**defaults)
        if site().settings.public_url:
            del self.site_address

    def validate_site_address(self, field: Line) -> None:
        try:
            field.data = str(TypeAdapter(Address).validate_python(field.data))
        except Invalid:
            raise ValidationError("Give only http:// or https://, and the host.") from None

    def save_site_address(self, session: Session) -> None:
        if self.site_address:
            set_site_address(session, self.site_address.data, actor_id=visit().user.id)
