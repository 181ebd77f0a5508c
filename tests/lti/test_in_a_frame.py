import threading

from gradeline_server.accounts.site_address import set_site_address
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from tests.browser.fixtures import PATIENCE_MS, chromium_path
from tests.web.support import on_sqlite


@on_sqlite
def test_a_framed_launch_works_without_third_party_cookies(world, lms):
    lms.link()
    server = make_server("127.0.0.1", 0, world.app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    # To a browser, this is another site than the platform's 127.0.0.1.
    lms.site = f"http://localhost:{server.port}"
    with world.app.app_context(), world.database.write() as session:
        set_site_address(session, lms.site, actor_id=None)
    with sync_playwright() as playwright:
        blocking = ["--test-third-party-cookie-phaseout"]
        browser = playwright.chromium.launch(
            executable_path=chromium_path(playwright), args=blocking
        )
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{lms.url}/course")
        with page.context.expect_page(timeout=PATIENCE_MS) as opened:
            page.frame_locator("iframe").get_by_role("link", name="Open it in a new tab").click()
        expect(opened.value).to_have_url(lms.site + world.assignment_url)
        expect(opened.value.get_by_role("link", name="Account: Ada")).to_be_visible()
    server.shutdown()
