"""The administrator's policy, as it is stored."""

from collections.abc import Mapping
from typing import Any

from gradeline_pipeline import PackageRule, Policy
from sqlalchemy.orm import Session

from ..audit.services import record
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


def set_policy(session: Session, policy: Policy, *, actor_id: int) -> None:
    old = settings_of(stored_policy(session))
    changes = [
        f"{name.replace('_', ' ')} from {_shown(old[name])} to {_shown(value)}"
        for name, value in settings_of(policy).items()
        if value != old[name]
    ]
    if changes:
        session.merge(SiteFlag(name=POLICY, text=policy.model_dump_json()))
        record(session, "site", f"Changed the policy: {'; '.join(changes)}.", actor_id=actor_id)


def settings_of(policy: Policy) -> dict[str, Any]:
    """The policy with no nesting: `conda.allow` is `conda_allow`."""
    settings: dict[str, Any] = {}
    for name, value in policy.model_dump().items():
        if isinstance(value, dict):
            settings |= {f"{name}_{key}": each for key, each in value.items()}
        else:
            settings[name] = value
    return settings


def policy_of(settings: Mapping[str, Any]) -> Policy:
    return Policy.model_validate(
        {
            name: {key: settings[f"{name}_{key}"] for key in value}
            if isinstance(value, dict)
            else settings[name]
            for name, value in DEFAULT_POLICY.model_dump().items()
        }
    )


def _shown(value: tuple[str, ...] | float) -> str:
    return f"[{' '.join(value)}]" if isinstance(value, tuple) else f"{value:.0f}"
