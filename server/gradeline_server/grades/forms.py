"""The forms for a ruling on one student, and for how a course adds up."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from gradeline_feedback import format_points
from wtforms import (
    BooleanField,
    FieldList,
    FormField,
    SelectChoice,
    SelectField,
    StringField,
    TextAreaField,
    ValidationError,
)
from wtforms import Form as Subform
from wtforms.validators import DataRequired, Length

from ..assignments.models import Assignment
from ..web.forms import Form, Line
from .models import RulingKind
from .scheme import Category, Letter, Placement, Scheme

MAX_CATEGORIES = 30
MAX_LETTERS = 50
SPARE_CATEGORIES = 3
_NUMBER = r"[-+]?(?:\d{1,6}(?:[.,]\d{0,2})?|[.,]\d{1,2})"
_LETTER = re.compile(rf"(\S.{{0,29}}?)[\s:=]+({_NUMBER}) ?%?")


class Number(StringField):
    """With at most two decimals, after a point or a comma. `value` is None if it is empty."""

    value: float | None = None

    def process_data(self, value: Any) -> None:
        self.data = "" if value is None else format_points(value)

    def pre_validate(self, form: Any) -> None:
        if text := (self.data or "").replace("\N{MINUS SIGN}", "-").strip():
            if not re.fullmatch(_NUMBER, text):
                raise ValidationError("Type a number with at most two decimals, such as 12.5.")
            self.value = float(text.replace(",", "."))


def _not_negative(form: Any, field: Number) -> None:
    if field.value and field.value < 0:
        raise ValidationError("This can't be below 0.")


class RulingForm(Form):
    kind = SelectField(
        "Change",
        choices=[
            SelectChoice(RulingKind.OVERRIDE, "Override: set the score to these points"),
            SelectChoice(RulingKind.ADJUSTMENT, "Adjust: add these points, for this student alone"),
            SelectChoice(RulingKind.EXCUSE, "Excuse: leave it out of the total"),
        ],
    )
    points = Number("Points", description="An adjustment may be negative. An excuse needs none.")
    is_bonus = BooleanField("It may pass the maximum")
    reason = Line(
        "Reason",
        [DataRequired("Give a reason."), Length(max=500)],
        description="The student reads it.",
    )

    def validate_points(self, field: Number) -> None:
        if self.kind.data != RulingKind.EXCUSE and field.value is None and not field.errors:
            raise ValidationError("Give the points.")


class CategoryRow(Subform):
    title = Line("Name", [Length(max=60)])
    weight = Number("Weight", [_not_negative])
    drops = Number("Lowest scores to drop", [_not_negative])

    def validate_title(self, field: Line) -> None:
        if not field.data and self.weight.data:
            raise ValidationError("Name it, or empty its weight too.")

    def validate_weight(self, field: Number) -> None:
        if self.title.data and field.value is None and not field.errors:
            raise ValidationError("Give it a weight, such as 40.")

    def validate_drops(self, field: Number) -> None:
        if field.value and not field.value.is_integer():
            raise ValidationError("Type a whole number.")


class PlacementRow(Subform):
    category = SelectField("Category", validate_choice=False)
    weight = Number("Weight", [_not_negative])


class SchemeForm(Form):
    categories = FieldList(FormField(CategoryRow), max_entries=MAX_CATEGORIES)
    letters = TextAreaField(
        "Letter scale",
        description="One to a line, each with the lowest percentage that earns it, such as "
        "“B+ 87”. The last starts at 0. Leave it empty for no letters.",
        render_kw={"rows": 6},
    )
    shows_totals = BooleanField("Students see their total and letter")

    def validate_categories(self, field: "FieldList[Any]") -> None:
        named = [row for row in field if row["title"].data]
        names = [row["title"].data.casefold() for row in named]
        for at, row in enumerate(named):
            if names[at] in names[:at]:
                row["title"].errors.append("Another category has this name.")
                raise ValidationError("Two categories have the same name.")
        if named and all(row["weight"].value == 0 for row in named):
            named[0]["weight"].errors.append("At least one category needs a weight above 0.")
            raise ValidationError("No category has a weight.")

    def validate_letters(self, field: TextAreaField) -> None:
        letters_in(field.data or "")


def scheme_form(scheme: Scheme, assignments: Sequence[Assignment]) -> SchemeForm:
    """It has the field `assignment_ID` for each assignment."""
    names = {each.id: f"assignment_{each.id}" for each in assignments}
    rows = {name: FormField(PlacementRow) for name in names.values()}
    categories = [
        {"title": each.name, "weight": each.weight, "drops": each.drop_lowest or None}
        for each in scheme.categories
    ]
    form: SchemeForm = type("CourseSchemeForm", (SchemeForm,), rows)(
        categories=[*categories, *[{}] * SPARE_CATEGORIES][:MAX_CATEGORIES],
        letters="\n".join(f"{it.name} {format_points(it.from_percent)}" for it in scheme.letters),
        shows_totals=scheme.shows_totals,
        **{name: scheme.placement_of(id).model_dump() for id, name in names.items()},
    )
    choices = [
        SelectChoice(str(at), row["title"].data or f"Category {at + 1}")
        for at, row in enumerate(form.categories)
    ]
    for name in names.values():
        _row(form, name)["category"].choices = [SelectChoice("", "None"), *choices]
    return form


def scheme_from(form: SchemeForm, assignments: Sequence[Assignment]) -> Scheme:
    """A category whose name was emptied is gone, and its assignments are in none."""
    named: dict[str, Any] = {
        str(at): row for at, row in enumerate(form.categories) if row["title"].data
    }
    indexes = {key: index for index, key in enumerate(named)}
    placed = {each.id: _row(form, f"assignment_{each.id}") for each in assignments}
    return Scheme(
        categories=tuple(
            Category(
                name=row["title"].data,
                weight=row["weight"].value,
                drop_lowest=int(row["drops"].value or 0),
            )
            for row in named.values()
        ),
        placements={
            id: Placement(category=indexes.get(row["category"].data), weight=row["weight"].value)
            for id, row in placed.items()
        },
        letters=letters_in(form.letters.data or ""),
        shows_totals=form.shows_totals.data,
    )


def _row(form: SchemeForm, name: str) -> Any:
    return form[name]


def letters_in(text: str) -> tuple[Letter, ...]:
    letters = []
    for line in filter(None, (" ".join(each.split()) for each in text.splitlines())):
        found = _LETTER.fullmatch(line)
        if not found or not line.isprintable():
            raise ValidationError(f"“{line[:40]}” is not a letter and then a number, like “B+ 87”.")
        letters.append(Letter(name=found[1], from_percent=float(found[2].replace(",", "."))))
    letters.sort(key=lambda each: -each.from_percent)
    if len(letters) > MAX_LETTERS:
        raise ValidationError(f"A scale has at most {MAX_LETTERS} letters.")
    for higher, lower in pairwise(letters):
        if higher.from_percent == lower.from_percent:
            raise ValidationError(f"{higher.name} and {lower.name} start at the same percentage.")
    if letters and letters[-1].from_percent != 0:
        raise ValidationError("The lowest letter must start at 0, so that every total has one.")
    return tuple(letters)
