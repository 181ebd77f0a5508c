"""The signed reply that tells a platform which assignments staff chose."""

from collections.abc import Sequence
from typing import cast

from pylti1p3.deep_link import DeepLink, TDeepLinkData
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from ..assignments.models import Assignment
from ..database import Database
from ..refusal import Refusal
from .calls import is_safe, registration_of
from .messages import ASSIGNMENT_PARAMETER, Launch
from .models import Platform
from .syncing import TAG


class _Link(DeepLinkResource):
    def to_dict(self) -> dict[str, object]:
        """Asks for a tab of its own, which spares students a click where the LMS heeds it."""
        return super().to_dict() | {"window": {"targetName": "_blank"}}


def allows_several(launch: Launch) -> bool:
    return (launch.choosing or {}).get("accept_multiple") in (True, "true")


def return_url(launch: Launch) -> str:
    url = str((launch.choosing or {}).get("deep_link_return_url"))
    if not is_safe(url):
        raise Refusal("The LMS gave no https:// address to go back to.")
    return url


def reply_for(
    database: Database, platform: Platform, launch: Launch, chosen: Sequence[Assignment], url: str
) -> str:
    settings = cast(TDeepLinkData, launch.choosing)
    reply = DeepLink(registration_of(database, platform), launch.deployment_id, settings)
    links = [_link(each, url) for each in chosen[: None if allows_several(launch) else 1]]
    claims = {name: it for name, it in reply.get_message_jwt(links).items() if it is not None}
    return str(reply.encode_jwt(claims))  # type: ignore[no-untyped-call]


def _link(assignment: Assignment, url: str) -> DeepLinkResource:
    version = assignment.current_version
    link = _Link().set_url(url).set_title(version.title)
    if version.max_score > 0:
        column = LineItem().set_label(version.title).set_tag(f"{TAG}{assignment.id}")
        link.set_lineitem(column.set_score_maximum(version.max_score))
    return link.set_custom_params({ASSIGNMENT_PARAMETER: str(assignment.id)})
