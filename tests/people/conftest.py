import pytest
import trustme
from gradeline_server.accounts.site_address import set_site_address
from gradeline_server.mail.server import set_mail_server

from tests.people.support import SITE, PostOffice
from tests.support.fixtures import postgresql, server  # noqa: F401
from tests.web.conftest import make_app, shared_app, world  # noqa: F401


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def post(world):  # noqa: F811
    """A running mail server, which the site is set to use."""
    with PostOffice(world) as office:
        with world.app.app_context(), world.database.write() as session:
            set_mail_server(session, office.settings(), actor_id=None)
            set_site_address(session, SITE, actor_id=None)
        yield office
