from tests.web.access import INSTRUCTORS, MEMBERS, STAFF

ALLOWED = {
    "teams.own": MEMBERS,
    "teams.invite": MEMBERS,
    "teams.answer": MEMBERS,
    "teams.leave": MEMBERS,
    "teams.overview": STAFF,
    "teams.save_rule": INSTRUCTORS,
    "teams.from_ticks": INSTRUCTORS,
    "teams.from_list": INSTRUCTORS,
    "teams.at_random": INSTRUCTORS,
    "teams.from_assignment": INSTRUCTORS,
    "teams.apply": INSTRUCTORS,
    "teams.list_teams": MEMBERS,
    "teams.put_teams": INSTRUCTORS,
}
