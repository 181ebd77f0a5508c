"""The caller's account in the API."""

from pydantic import BaseModel

from ..api.routes import ApiRoutes
from ..web.access import SIGNED_IN, visit

routes = ApiRoutes()


class AccountReply(BaseModel):
    username: str
    name: str
    email: str | None
    email_is_verified: bool
    is_admin: bool
    may_create_courses: bool


@routes.read("/api/account", SIGNED_IN)
def show_account() -> AccountReply:
    """Whose token this is, and their site permissions."""
    reply = AccountReply.model_validate(visit().user, from_attributes=True)
    return reply.model_copy(update={"may_create_courses": visit().may_create_courses})
