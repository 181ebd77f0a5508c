import pytest
from click.testing import CliRunner
from gradeline_cli.main import main
from gradeline_server.demo import default_data_dir

from tests.web.support import Browser


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """So that no command can find the developer's own data."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    for name in ("DATA", "DATABASE_URL", "REDIS_URL", "PUBLIC_URL", "PROXIES"):
        monkeypatch.delenv(f"GRADELINE_{name}", raising=False)


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def test_the_first_administrator_gets_a_password_and_a_token(make_app, tmp_path):
    password = run("user", "add", "Root", "--admin", "--data", tmp_path).stdout.split()[-1]
    token = run("token", "root", "--data", tmp_path).stdout.strip()
    app = make_app()
    browser = Browser(app, app.response_class)
    browser.sign_in("root", password)
    assert browser.get("/admin").location == "/account"
    browser.submit(
        "/account", {"current": password, "new": "my own words", "again": "my own words"}
    )
    assert browser.get("/admin").status_code == 200
    assert browser.get("/api/courses", headers={"Authorization": f"Bearer {token}"}).json == {
        "items": [],
        "next": None,
    }

    run("user", "password", "root", "--password-stdin", "--data", tmp_path, input="ten letters\r\n")
    assert browser.get("/admin").status_code == 302
    assert browser.sign_in("root", "ten letters").status_code == 302


def test_mistakes_get_a_message(tmp_path):
    run("user", "add", "ada", "--data", tmp_path)
    for arguments, message in [
        (["user", "add", "ada", "--data", tmp_path], "is taken"),
        (["user", "add", "bob", "--password-stdin", "--data", tmp_path], "10 to 1000"),
        (["token", "bob", "--data", tmp_path], "Nobody has the username"),
        (["token", "ada", "--data", tmp_path / "typo"], "holds no Gradeline data"),
        (["demo", "--data", tmp_path], "real installation"),
    ]:
        outcome = run(*arguments)
        assert (outcome.exit_code, outcome.stdout) == (1, "")
        assert message in outcome.stderr
    assert not (tmp_path / "typo").exists()


def test_a_token_comes_from_the_demos_data_if_there_is_no_other():
    run("user", "add", "student", "--data", default_data_dir())
    outcome = run("token", "student")
    assert outcome.stdout.startswith("gl_")
    assert "Using the demo's data" in outcome.stderr
