from tests.web.access import ADMIN

ALLOWED = dict.fromkeys(["mail.show", "mail.settings", "mail.retry", "mail.turn_off"], ADMIN)
