"""What a platform says in a launch and in a roster."""

from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from ..courses.models import Role
from ..database import storable

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
CHOOSING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ASSIGNMENT_PARAMETER = "gradeline_assignment"

ROLES = {
    # Canvas calls a TA an instructor as well, so the order matters.
    f"{MEMBERSHIP}/Instructor#TeachingAssistant": Role.TA,
    f"{MEMBERSHIP}#Instructor": Role.INSTRUCTOR,
    "Instructor": Role.INSTRUCTOR,
    f"{MEMBERSHIP}#Learner": Role.STUDENT,
    "Learner": Role.STUDENT,
}
"""Only roles in the course count. One at the institution, such as administrator, gives nothing."""

Text = Annotated[str, BeforeValidator(lambda it: " ".join(storable(str(it or "")).split()))]
Id = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,255}$", coerce_numbers_to_str=True)]


def _at(*path: str, default: Any = "") -> Any:
    return Field(default, validation_alias=AliasPath(*path))


class Someone(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True)

    subject: Id = Field(validation_alias="user_id")
    roles: list[str] = []
    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""
    email: Text = ""
    username: Text = _at("ext_user_username")
    student_id: Text = _at("lis_person_sourcedid")
    status: Text = "Active"

    @property
    def role(self) -> Role | None:
        found = (role for name, role in ROLES.items() if name in self.roles)
        return next(found, None) if self.status.lower() in ("active", "") else None

    @property
    def full_name(self) -> str:
        return (self.name or f"{self.given_name} {self.family_name}".strip())[:200]


class Launch(Someone):
    subject: Id = Field(validation_alias="sub")
    roles: list[str] = _at(f"{CLAIM}roles", default=[])
    username: Text = _at(f"{CLAIM}ext", "user_username")
    student_id: Text = _at(f"{CLAIM}lis", "person_sourcedid")

    platform_id: int
    deployment_id: Id = _at(f"{CLAIM}deployment_id", default=...)
    lms_course_id: Id = _at(f"{CLAIM}context", "id", default=...)
    course_title: Text = _at(f"{CLAIM}context", "title")
    assignment: Text = _at(f"{CLAIM}custom", ASSIGNMENT_PARAMETER)
    column_url: Text = _at(GRADES, "lineitem")
    columns_url: Text = _at(GRADES, "lineitems")
    roster_url: Text = _at(ROSTER, "context_memberships_url")
    choosing: dict[str, Any] | None = _at(CHOOSING, default=None)
    """The settings of deep linking, if the launch asks staff to choose an assignment."""
