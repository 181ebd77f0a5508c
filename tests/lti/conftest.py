import threading

import pytest
from gradeline_server.accounts.site_address import set_site_address
from gradeline_server.lti.models import Platform
from werkzeug.serving import make_server

from tests.lti.platform import Lms
from tests.support.fixtures import postgresql  # noqa: F401
from tests.web.conftest import shared_app, world  # noqa: F401


@pytest.fixture
def lms(world):  # noqa: F811
    """A running platform, which the site has registered."""
    lms = Lms(world)
    server = make_server("127.0.0.1", 0, lms.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    lms.url = f"http://127.0.0.1:{server.port}"
    with world.app.app_context(), world.database.write() as session:
        set_site_address(session, lms.site, actor_id=None)
        session.add(Platform(title="Moodle", **lms.settings()))
    yield lms
    server.shutdown()
