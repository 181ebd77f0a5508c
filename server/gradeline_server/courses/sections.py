"""A course's sections, and who is in them. Letter case doesn't tell two sections apart."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from ..database import fetch
from ..discovery import functions_named
from .models import Section, SectionMember


def names_in(session: Session, course_id: int) -> list[str]:
    return sorted(session.scalars(select(Section.name).filter_by(course_id=course_id)))


def ids_of(session: Session, course_id: int, user_id: int) -> Sequence[int]:
    own = select(Section.id).join(SectionMember).filter_by(course_id=course_id, user_id=user_id)
    return session.scalars(own).all()


def by_user(
    session: Session, course_id: int, user_ids: Collection[int] | None = None
) -> dict[int, list[str]]:
    """The sorted names of each member's sections. Any other id gives an empty list."""
    query = select(SectionMember.user_id, Section.name).join(Section).filter_by(course_id=course_id)
    if user_ids is not None:
        query = query.where(SectionMember.user_id.in_(user_ids))
    names = defaultdict(list)
    for user_id, name in sorted(map(tuple, fetch(session, query))):
        names[user_id].append(name)
    return names


def place(session: Session, course_id: int, wanted: Mapping[int, Collection[str]]) -> None:
    """Puts each user in exactly those sections. A section lasts while someone is in it."""
    own = select(Section).filter_by(course_id=course_id)
    sections = {each.name.casefold(): each for each in session.scalars(own)}
    for name in (name for names in wanted.values() for name in names):
        if name.casefold() not in sections:
            sections[name.casefold()] = Section(course_id=course_id, name=name)
    session.add_all(sections.values())
    here = SectionMember.section_id.in_(own.with_only_columns(Section.id))
    session.flush()
    moves = {
        user_id: {sections[name.casefold()].id for name in names}
        for user_id, names in wanted.items()
    }
    for before_moving in functions_named("moves", "before_moving"):
        before_moving(session, course_id, moves)
    session.execute(delete(SectionMember).where(here, SectionMember.user_id.in_(wanted)))
    rows = [{"section_id": id, "user_id": user_id} for user_id, ids in moves.items() for id in ids]
    if rows:
        session.execute(insert(SectionMember), rows)
    empty = Section.id.not_in(select(SectionMember.section_id).where(here))
    session.execute(delete(Section).where(Section.course_id == course_id, empty))
