from tests.browser.fixtures import browser, open_page  # noqa: F401
from tests.web.conftest import postgresql, shared_app, world  # noqa: F401
