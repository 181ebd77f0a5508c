from tests.web.access import MEMBERS, STAFF

ALLOWED = {
    "terminals.draft_ticket": MEMBERS,
    "terminals.run_submission": STAFF,
    "terminals.submission_ticket": STAFF,
}
