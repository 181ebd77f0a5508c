from tests.support.fixtures import postgresql  # noqa: F401
from tests.web.conftest import make_app, shared_app, world  # noqa: F401
