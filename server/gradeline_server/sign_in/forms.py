"""The form of a method, which is made from its kind's options."""

from contextlib import suppress
from typing import Any

from pydantic import SecretStr, ValidationError
from pydantic.fields import FieldInfo
from wtforms import BooleanField, PasswordField
from wtforms.validators import DataRequired, Length

from ..accounts.admin_forms import SiteAddressForm
from ..accounts.forms import AS_TYPED
from ..vault import Unreadable
from ..web.forms import Line
from ..web.site import site
from .hooks import Kind, RedirectKind
from .models import Method
from .registry import secrets_of

PREFIX = "option_"


class MethodForm(SiteAddressForm):
    title = Line(
        "Name", [DataRequired(), Length(max=100)], description="What users call it, such as Google."
    )
    is_on = BooleanField("On", default=True)
    trusts_usernames = BooleanField(
        "Its usernames are this site's usernames",
        description="Only if your school gives them out, and people can't choose or change them.",
    )
    creates_accounts = BooleanField(
        "Make an account for anyone whom it recognises",
        description="The allowed and denied domains of the account rules apply.",
    )

    def apply(self, kind: type[Kind], method: Method) -> bool:
        """Copies the form to the method, unless the kind refuses its options."""
        options, vault = {}, site().database.vault
        for name, info in kind.model_fields.items():
            typed = self[PREFIX + name].data
            if info.annotation is SecretStr and not typed:
                with suppress(Unreadable):
                    typed = vault.unseal(method.options.get(name, ""))
            if typed not in ("", None):
                options[name] = typed
        try:
            kind.model_validate(options)
        except ValidationError as invalid:
            for error in invalid.errors():
                field = self[f"{PREFIX}{error['loc'][0]}"] if error["loc"] else self.title
                field.errors = [*field.errors, error["msg"].removeprefix("Value error, ") + "."]
            return False
        method.options = options
        method.options |= {name: vault.seal(each) for name, each in secrets_of(method).items()}
        for name in ("title", "is_on", "trusts_usernames", "creates_accounts"):
            setattr(method, name, self[name].data)
        return True


def method_form(kind: type[Kind], method: Method) -> MethodForm:
    fields = {
        PREFIX + name: _field(name, info, method.options.get(name))
        for name, info in kind.model_fields.items()
    }
    form: MethodForm = type("KindForm", (MethodForm,), fields)(obj=method)
    if form.site_address and not issubclass(kind, RedirectKind):
        del form.site_address
    return form


def _field(name: str, info: FieldInfo, stored: Any) -> Any:
    label, description = info.title or name, info.description or ""
    if info.annotation is SecretStr:
        description += " Empty keeps the one that is stored." if stored else ""
        hints = {"autocomplete": "new-password"}
        return PasswordField(label, description=description, render_kw=hints)
    default = info.default if stored is None and not info.is_required() else stored
    if info.annotation is bool:
        return BooleanField(label, description=description, default=default)
    checks = [DataRequired()] if info.is_required() else []
    return Line(label, checks, description=description, default=default, render_kw=AS_TYPED)
