"""The address that links begin with. It never comes from a request, whose sender chooses Host."""

from sqlalchemy.orm import Session

from ..audit.services import record
from ..operations.models import SiteFlag
from ..web.site import site

FLAG = "address"


def site_address(session: Session) -> str:
    """Empty until the operator or an administrator gives one."""
    flag = session.get(SiteFlag, FLAG)
    return site().settings.public_url or (flag.text if flag else "")


def set_site_address(session: Session, address: str, *, actor_id: int | None) -> None:
    if address != site_address(session):
        session.merge(SiteFlag(name=FLAG, text=address))
        record(session, "site", f"Set the site's address to {address}.", actor_id=actor_id)
