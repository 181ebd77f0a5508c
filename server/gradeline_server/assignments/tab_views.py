"""Sorts the staff's many tabs of an assignment into a few groups."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flask import request, url_for
from jinja2 import pass_context
from jinja2.runtime import Context

from ..web.routes import Routes

routes = Routes()

GROUPS = {
    "Assignment": range(21),
    "Grading": range(21, 30),
    "Results": range(30, 60),
    "Students": range(60, 80),
    "Setup": range(80, 100),
}
"""By the numbers of the slot `assignment_tabs`."""


class Tab(NamedTuple):
    label: str
    url: str
    feature: str
    also: tuple[str, ...]
    waiting: int


@dataclass
class Group:
    """Stands in for `parts`, to collect the tabs that slots would draw."""

    label: str
    tabs: list[Tab] = field(default_factory=list)

    def tab(
        self,
        label: str,
        endpoint: str,
        waiting: int = 0,
        front: bool = False,
        also: tuple[str, ...] = (),
        **arguments: Any,
    ) -> str:
        feature = endpoint.partition(".")[0]
        self.tabs.append(Tab(label, url_for(endpoint, **arguments), feature, also, waiting))
        return ""


@routes.helper
@pass_context
def tab_groups(context: Context) -> tuple[list[Group], Tab]:
    """With the tab that the page belongs to."""
    groups = [Group(label) for label in GROUPS]
    for group in groups:
        context["slot"](context, "assignment_tabs", GROUPS[group.label], parts=group)
    front, *others = (tab for group in groups for tab in group.tabs)
    path = request.script_root + request.path
    endpoint = request.endpoint or ""
    feature = endpoint.partition(".")[0]
    above = [tab for tab in others if f"{path}/".startswith(f"{tab.url}/")]
    kindred = [tab for tab in reversed(others) if tab.feature == feature and path != front.url]
    kindred += [tab for tab in reversed(others) if endpoint.startswith(tab.also)]
    current = max(above, key=lambda tab: len(tab.url), default=kindred[0] if kindred else front)
    return [group for group in groups if group.tabs], current
