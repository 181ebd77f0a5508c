from tests.browser.fixtures import browser, open_page  # noqa: F401
