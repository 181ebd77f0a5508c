from gradeline_server.database import utc_now
from gradeline_server.lti.models import Context, GradeColumn, Platform

from tests.web.access import ADMIN, EVERYONE, INSTRUCTORS, STAFF

ALLOWED = {
    f"lti.{view}": who
    for who, views in [
        (EVERYONE, "keys canvas_settings login launch choose register enter"),
        (STAFF, "course retry"),
        (INSTRUCTORS, "make_code matches sync unlink resend forget"),
        (ADMIN, "list_platforms add_platform edit_platform remove_platform"),
        (ADMIN, "replace_key disconnect_user"),
    ]
    for view in views.split()
}


def arguments(world):
    urls = dict.fromkeys(["issuer", "login_url", "token_url", "key_set_url"], "https://lms.invalid")
    with world.database.write() as session:
        platform = Platform(title="Moodle", client_id="1", is_on=False, **urls)
        context = Context(
            platform=platform,
            deployment_id="1",
            lms_id="1",
            course_id=world.course.id,
            title="CS 1",
            sync_at=utc_now(),
        )
        column = GradeColumn(context=context, assignment_id=world.assignment.id, url="")
        session.add(column)
    return {"platform": platform, "lms_course": context, "lms_column": column}
