"""The address that links begin with. It never comes from a request, whose sender chooses Host."""

from urllib.parse import urljoin

from flask import request
from sqlalchemy.orm import Session

from ..audit.services import record
from ..operations.models import SiteFlag
from ..web.site import site

FLAG = "address"


def site_address(session: Session) -> str:
    """Empty until the operator or an administrator gives one."""
    flag = session.get(SiteFlag, FLAG)
    return site().settings.public_url or (flag.text if flag else "")


def in_full(link: str) -> str:
    """For showing to the staff who asked. A link is a bare path until the site has its address."""
    return urljoin(request.host_url, link)


def set_site_address(session: Session, address: str, *, actor_id: int | None) -> None:
    if address != site_address(session):
        session.merge(SiteFlag(name=FLAG, text=address))
        record(session, "site", f"Set the site's address to {address}.", actor_id=actor_id)
