"""The administrator's policy, as it is stored."""

from gradeline_pipeline import PackageRule, Policy
from sqlalchemy.orm import Session

from ..database import Database
from ..operations.models import SiteFlag

POLICY = "policy"

_NO_GPU_STACKS = PackageRule(
    deny=("cuda*", "cudnn*", "nvidia-*", "pytorch*", "torch*", "tensorflow*")
)
DEFAULT_POLICY = Policy(conda=_NO_GPU_STACKS, pypi=_NO_GPU_STACKS)
"""Packages run only in sandboxes, so what they can cost is disk. These take gigabytes of it."""


def stored_policy(session: Session) -> Policy:
    flag = session.get(SiteFlag, POLICY)
    return Policy.model_validate_json(flag.text) if flag else DEFAULT_POLICY


def current_policy(database: Database) -> Policy:
    with database.read() as session:
        return stored_policy(session)
