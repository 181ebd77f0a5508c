from tests.web.access import MEMBERS, STAFF

ALLOWED = {"workbench.student_drafts": STAFF, "workbench.student_draft": STAFF} | {
    f"workbench.{name}": MEMBERS
    for name in (
        *("edit", "state", "cost", "save", "submit"),
        *("earlier", "open_earlier", "download_draft"),
    )
}
