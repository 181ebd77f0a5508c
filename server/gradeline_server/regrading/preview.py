"""What the page of a regrade shows of its stored comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from flask import request
from sqlalchemy import func, literal, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..dashboard.facts import ids_in, labels_of
from ..marking.models import Mark
from ..regrade_requests.corrections import NOTE as GIVEN_BACK
from ..submissions.models import Submission
from ..web.paging import Page, page_of
from .comparison import UNMARKED
from .models import Change, Outcome, Regrade, RegradeItem

FAILURES_LISTED = 10
TESTS_LISTED = 50
CHANGES_PER_PAGE = 50
GROUPS = {
    "lose": (Change.gain < 0) | Change.lowers_others,
    "gain": (Change.gain > 0) & ~Change.lowers_others,
    "same": (Change.gain == 0) & ~Change.lowers_others,
}


class ChangedTest(NamedTuple):
    label_id: int
    now_passed: int
    now_failed: int


@dataclass(frozen=True)
class Preview:
    counts: Mapping[str, int]
    """Of students, by the names in `GROUPS`."""
    unmarked: int
    """Students for whom a submission comes to count that lacks its manual points."""
    tests: Sequence[ChangedTest]
    page: Page[Change]
    """Narrowed by the request's `who` and `test`. The greatest loss is first."""
    labels: Mapping[int, str]
    item_ids: Mapping[int, int]
    """By submission, for those on the page."""
    failures: Sequence[Any]
    repaid: Sequence[Any]
    """Those who gain, and were given points back by hand, perhaps for the very same fault."""


def preview_of(session: Session, regrade: Regrade) -> Preview:
    own = Change.regrade_id == regrade.id
    kinds = [func.count().filter(it) for it in (*GROUPS.values(), Change.remark.contains(UNMARKED))]
    *counts, unmarked = session.execute(select(*kinds).where(own)).one()
    changes = select(Change).where(own).order_by(Change.gain, Change.user_id)
    if (who := request.args.get("who", "")) in GROUPS:
        changes = changes.where(GROUPS[who])
    if (test := request.args.get("test", "")) in regrade.tests:
        both = literal(" ") + Change.now_passed + " " + Change.now_failed + " "
        changes = changes.where(both.contains(f" {test} "))
    page = page_of(session, changes, CHANGES_PER_PAGE)
    tests = [ChangedTest(int(label), *numbers) for label, numbers in regrade.tests.items()]
    tests.sort(key=lambda each: (-each.now_passed - each.now_failed, each.label_id))
    on_page = (id for it in page.items for id in ids_in(f"{it.now_passed} {it.now_failed}"))
    items = select(RegradeItem.submission_id, RegradeItem.id).filter_by(regrade_id=regrade.id)
    listed = RegradeItem.submission_id.in_([each.submission_id for each in page.items])
    failures = (
        select(RegradeItem.id, RegradeItem.failure, Submission.number, User.name)
        .join(Submission, Submission.id == RegradeItem.submission_id)
        .join(User, User.id == Submission.submitter_id)
        .where(RegradeItem.regrade_id == regrade.id, RegradeItem.outcome == Outcome.FAILED)
    )
    given_back = select(Mark.submission_id).where(Mark.text == GIVEN_BACK, ~Mark.deleted)
    repaid = (
        select(Change.submission_id, User.name)
        .join(User, User.id == Change.user_id)
        .where(own, Change.gain > 0, Change.submission_id.in_(given_back))
    )
    return Preview(
        dict(zip(GROUPS, counts, strict=True)),
        unmarked,
        tests[:TESTS_LISTED],
        page,
        labels_of(session, {*on_page, *(each.label_id for each in tests[:TESTS_LISTED])}),
        dict(session.execute(items.where(listed)).all()),
        session.execute(failures.order_by(RegradeItem.id).limit(FAILURES_LISTED)).all(),
        session.execute(repaid.order_by(User.name)).all(),
    )
