"""What a draft can start from: nothing, an example, a saved chain or an assignment."""

from dataclasses import dataclass
from functools import cache

from gradeline_pipeline.assignments.folder import SETTINGS, STATEMENT
from gradeline_pipeline.assignments.rewriting import rewrite
from gradeline_pipeline.uploads.paths import printable
from gradeline_sdk import Files
from sqlalchemy import ColumnElement, Select, delete, or_, select

from .. import blobs
from ..assignments.models import Assignment, AssignmentVersion
from ..courses.models import Member, Role
from ..courses.reach import gives_rights_to
from ..database import Database, utc_now
from ..demo.examples import EXAMPLES, example_names, read_example
from ..marking.rubric_files import with_rubric
from ..plugins.pins import Pins, portable_files, stored_pins, without_copies
from ..refusal import Refusal
from . import drafts
from .chain import Chain, read_chain
from .models import Draft, SavedChain, Trial

BLANK = {SETTINGS: f'title = "{drafts.UNTITLED}"\n'.encode(), STATEMENT: b""}
NO_SUCH_START = "That is no longer there to start from. Choose another."


@dataclass(frozen=True)
class ExampleStart:
    name: str
    title: str
    outline: str


@cache
def examples() -> list[ExampleStart]:
    chains = {
        name: read_chain((EXAMPLES / name / SETTINGS).read_bytes()) for name in example_names()
    }
    return [ExampleStart(name, each.keys["title"], _outline(each)) for name, each in chains.items()]


def earlier_assignments(course_id: int, user_id: int) -> Select[Assignment]:
    query = select(Assignment).where(_is_theirs(Assignment, course_id, user_id))
    return query.order_by(Assignment.course_id.desc(), Assignment.id)


def saved_chains(course_id: int, user_id: int) -> Select[SavedChain]:
    query = select(SavedChain).where(_is_theirs(SavedChain, course_id, user_id))
    return query.order_by(SavedChain.name)


def start_draft(database: Database, course_id: int, user_id: int, start: str) -> Draft:
    """`start` is `blank`, `example:NAME`, `chain:ID` or `assignment:ID`."""
    files, pins = _starting_point(database, course_id, user_id, start)
    packed, title = blobs.pack_files(files), drafts.title_of(files)
    with database.write() as session:
        blobs.put(session, packed)
        draft = Draft(
            course_id=course_id,
            author_id=user_id,
            base_digest=packed.digest,
            pins=list(pins),
            title=title,
            changed_at=utc_now(),
        )
        session.add(draft)
    return draft


def draft_of(database: Database, assignment_id: int, user_id: int) -> Draft:
    """The user's own draft of an assignment. One that they never changed starts afresh."""
    with database.write() as session:
        assignment = session.get_one(Assignment, assignment_id)
        own = select(Draft).filter_by(assignment_id=assignment_id, author_id=user_id)
        draft = session.scalar(own) or Draft(
            course_id=assignment.course_id, author_id=user_id, assignment_id=assignment_id
        )
        if not draft.revision and draft.base_version_id != assignment.current_version_id:
            session.execute(delete(Trial).filter_by(draft_id=draft.id))
            draft.title, draft.changed_at = assignment.current_version.title, utc_now()
            version = assignment.current_version
            base_on(draft, version, stored_pins(session, version.id))
            session.add(draft)
    return draft


def base_on(draft: Draft, version: AssignmentVersion, pins: Pins) -> None:
    draft.base_version_id, draft.base_digest = version.id, version.files_digest
    draft.pins = list(pins)


def save_chain(database: Database, seen: drafts.Snapshot, name: str) -> None:
    """Keeps the steps, the points and the draft's own plugins."""
    chain = read_chain(seen.files[SETTINGS])
    keys = {key: value for key, value in chain.keys.items() if key != "required_files"}
    text = rewrite(chain.source, keys | {"title": drafts.UNTITLED}, list(enumerate(chain.steps)))
    plugins = {path: data for path, data in seen.files.items() if path.startswith("plugins/")}
    packed = blobs.pack_files(BLANK | plugins | {SETTINGS: text.encode()})
    course_id = seen.draft.course_id
    with database.write() as session:
        if session.scalar(select(SavedChain).filter_by(course_id=course_id, name=name)):
            raise Refusal(f"This course has a saved chain named “{name}”. Choose another name.")
        blobs.put(session, packed)
        session.add(
            SavedChain(
                course_id=course_id,
                name=name,
                outline=_outline(chain),
                files_digest=packed.digest,
                pins=seen.draft.pins,
            )
        )


def _starting_point(
    database: Database, course_id: int, user_id: int, start: str
) -> tuple[Files, Pins]:
    kind, _, which = start.partition(":")
    if kind == "blank":
        return BLANK, ()
    if kind == "example" and which in example_names():
        return read_example(EXAMPLES / which).files, ()
    with database.read() as session:
        for chain in session.scalars(saved_chains(course_id, user_id)).all():
            if start == f"chain:{chain.id}":
                return blobs.get_files(session, chain.files_digest), tuple(chain.pins)
        for assignment in session.scalars(earlier_assignments(course_id, user_id)).all():
            if start == f"assignment:{assignment.id}":
                version = assignment.current_version
                files = with_rubric(session, version, portable_files(session, version))
                return without_copies(session, course_id, files)
    raise Refusal(NO_SUCH_START)


def _is_theirs(
    model: type[Assignment | SavedChain], course_id: int, user_id: int
) -> ColumnElement[bool]:
    taught = select(Member.course_id).where(
        gives_rights_to(user_id), Member.role == Role.INSTRUCTOR
    )
    return or_(model.course_id == course_id, model.course_id.in_(taught))


def _outline(chain: Chain) -> str:
    names = dict.fromkeys(printable(str(step.get("use", "?"))) for step in chain.steps)
    return ", ".join(names) or "Only collects files"
