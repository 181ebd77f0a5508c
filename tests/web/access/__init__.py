"""Who may use each route, written down apart from the rules so that a slip in either shows.

Each feature has a module here. `ALLOWED` gives, for each endpoint, the people who get through.
`arguments(world)`, if there is one, makes what the feature's addresses name. A submission is the
student's, and `about(world, submission)` makes what belongs to that one.
"""

ADMIN = {"admin"}
INSTRUCTORS = ADMIN | {"instructor"}
STAFF = INSTRUCTORS | {"ta"}
AUTHOR_AND_STAFF = STAFF | {"student"}
MEMBERS = AUTHOR_AND_STAFF | {"classmate"}
USERS = MEMBERS | {"outsider"}
EVERYONE = USERS | {"stranger"}
