"""How a course's grades add up: categories, weights, dropped scores and letters."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict
from sqlalchemy.orm import Session

from .models import StoredScheme


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Category(_Frozen):
    name: str
    weight: float
    """Relative to the other categories'."""
    drop_lowest: int = 0


class Placement(_Frozen):
    """An assignment's part in the total."""

    category: int | None = None
    """An index into the scheme's categories."""
    weight: float | None = None
    """Relative to the others in its category. None is its maximum score, and 0 leaves it out."""


class Letter(_Frozen):
    name: str
    from_percent: float


UNPLACED = Placement()
EVERYTHING = Category(name="All assignments", weight=100)


class Scheme(_Frozen):
    """By default, the total is all points earned out of all points, and has no letter."""

    categories: tuple[Category, ...] = ()
    placements: Mapping[int, Placement] = {}
    """By assignment."""
    letters: tuple[Letter, ...] = ()
    """The highest first."""
    shows_totals: bool = True
    """To students."""

    def placement_of(self, assignment_id: int) -> Placement:
        return self.placements.get(assignment_id, UNPLACED)

    def category_of(self, assignment_id: int) -> Category | None:
        """None for an assignment that has yet to be put in one of the categories."""
        if not self.categories:
            return EVERYTHING
        index = self.placement_of(assignment_id).category
        return None if index is None else self.categories[index]

    def letter_for(self, percent: float) -> str:
        return next((each.name for each in self.letters if percent >= each.from_percent), "")


def scheme_of(session: Session, course_id: int) -> Scheme:
    stored = session.get(StoredScheme, course_id)
    return Scheme.model_validate(stored.scheme) if stored else Scheme()


def save_scheme(session: Session, course_id: int, scheme: Scheme) -> None:
    session.merge(StoredScheme(course_id=course_id, scheme=scheme.model_dump(mode="json")))
