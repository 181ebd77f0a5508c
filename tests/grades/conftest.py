from tests.support.fixtures import postgresql  # noqa: F401
from tests.web.conftest import shared_app, world  # noqa: F401
