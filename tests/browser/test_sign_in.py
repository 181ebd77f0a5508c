"""From an administrator's empty settings to people who are signed in."""

import re

from playwright.sync_api import expect

from tests.browser.test_pages import sign_in, world  # noqa: F401
from tests.people.provider import running_provider
from tests.people.support import PostOffice


def fill(page, **values):
    for name, value in values.items():
        page.locator(f"[name={name}]:not([type=hidden])").fill(str(value))
    page.keyboard.press("Enter")


def test_an_invitation_by_mail_and_a_provider(world, open_page):  # noqa: F811
    admin, ada = open_page(), open_page()
    with PostOffice(world) as post, running_provider() as issuer:
        sign_in(admin, f"{world.url}/admin/mail/server", "admin")
        admin.get_by_label("Encryption").select_option("none")
        fill(
            admin, site_address=world.url, host="127.0.0.1", port=post.port, sender="g@example.edu"
        )
        expect(admin.get_by_role("status")).to_contain_text("The mail server answers")
        admin.goto(f"{world.url}/admin/users/new")
        fill(admin, username="ada", name="Ada", email="ada@example.edu")
        expect(admin.get_by_role("status")).to_contain_text("on its way")
        admin.goto(f"{world.url}/admin/sign-in/new/oidc")
        fill(
            admin, title="Campus", option_issuer=issuer, option_client_id=1, option_client_secret=2
        )
        expect(admin.get_by_role("status")).to_contain_text("is saved")

        ada.goto(re.search(r"http\S+", post.collect()[0].get_content())[0])
        fill(ada, new="words of my own", again="words of my own")
        expect(ada.get_by_role("status")).to_contain_text("Your username is ada")

        ada.goto(f"{world.url}/account/sign-in")
        ada.get_by_role("link", name="Connect Campus").click()
        # The provider's own page takes its style from another site, so its form is sent from here.
        ada.route(f"{issuer}/**", lambda route: route.fulfill(response=authorized(route)))
        ada.get_by_role("button", name="Connect Campus").click()
        expect(ada.get_by_role("status")).to_contain_text("Campus now opens this account")
        ada.get_by_role("button", name="Sign out").click()
        ada.get_by_role("button", name="Sign in with Campus").click()
        expect(ada.get_by_role("link", name="Account: Ada")).to_be_visible()


def authorized(route):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    return route.fetch(method="POST", post_data="sub=1", headers=form, max_redirects=0)
