"""The tests on which a submission's new result differs from its current one."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from ..dashboard.models import ResultFacts
from ..submissions.models import Submission
from .models import RegradeItem


def changed_verdicts(
    session: Session, regrade_id: int, submission_ids: Collection[int]
) -> dict[int, tuple[str, str]]:
    """For each, as labels: the tests that it no longer fails, and those that it newly fails."""
    old, new = aliased(ResultFacts), aliased(ResultFacts)
    rows = (
        select(Submission.id, old.passed, old.failed, new.passed, new.failed)
        .join(RegradeItem, RegradeItem.submission_id == Submission.id)
        .join(new, new.result_id == RegradeItem.new_result_id)
        .outerjoin(old, old.result_id == Submission.current_result_id)
        .where(RegradeItem.regrade_id == regrade_id, Submission.id.in_(submission_ids))
    )
    found = {}
    for id, *listed in session.connection().execute(rows):
        old_passed, old_failed, new_passed, new_failed = (set((it or "").split()) for it in listed)
        every = old_passed | old_failed | new_passed | new_failed
        # A result that ran no test, as when nothing compiled, passed none.
        before = old_failed if old_passed or old_failed else every
        after = new_failed if new_passed or new_failed else every
        found[id] = " ".join(sorted(before - after)), " ".join(sorted(after - before))
    return found
