from tests.browser.fixtures import browser, open_page  # noqa: F401
from tests.web.conftest import make_app, postgresql, shared_app, world  # noqa: F401
