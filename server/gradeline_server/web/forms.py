"""What all forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import flash, render_template, request
from wtforms import Field, StringField, ValidationError
from wtforms import Form as PlainForm

from ..refusal import Refusal


class Form(PlainForm):
    """Reads itself from the request. The guard has already checked the CSRF token."""

    def __init__(self, **defaults: Any) -> None:
        super().__init__(request.form if request.method == "POST" else None, **defaults)

    def accepted(self) -> bool:
        return request.method == "POST" and self.validate()

    @contextmanager
    def refusals_at(self, field: Field) -> Iterator[None]:
        """Shows a refusal under the field, and carries on after the block."""
        try:
            yield
        except Refusal as refusal:
            field.errors = [*field.errors, str(refusal)]

    def page(self, template: str, **values: Any) -> tuple[str, int]:
        return render_template(template, form=self, **values), 422 if self.errors else 200


class Line(StringField):
    """One line of text, without the spaces around it."""

    data: str

    def process_data(self, value: Any) -> None:
        self.data = value or ""

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = " ".join(valuelist[0].split()) if valuelist else ""

    def pre_validate(self, form: Any) -> None:
        if any(ord(each) < 32 for each in self.data):
            raise ValidationError("This has an invisible control character. Type it again.")


@contextmanager
def refusals_flashed() -> Iterator[None]:
    """For a button with no form of its own: shows a refusal at the top of the next page."""
    try:
        yield
    except Refusal as refusal:
        flash(str(refusal), "bad")


def search_text() -> str:
    """What was typed in the page's search box."""
    return " ".join(request.args.get("q", "").replace("\0", "").split())
