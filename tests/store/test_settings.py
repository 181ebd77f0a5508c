import json
import logging
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from gradeline_server.database import Database
from gradeline_server.errors import SetupError
from gradeline_server.logs import Lines
from gradeline_server.settings import ENVIRONMENT, Settings


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    for variable in ENVIRONMENT:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))


def test_the_default_folder_does_not_depend_on_the_working_folder(tmp_path):
    assert Settings.load().data_dir == tmp_path / "share/gradeline/server"


def test_arguments_beat_variables_and_no_variable_opens_the_demo(monkeypatch, tmp_path):
    monkeypatch.setenv("GRADELINE_DATA", str(tmp_path / "a"))
    monkeypatch.setenv("GRADELINE_PUBLIC_URL", " https://grade.example.edu/ ")
    monkeypatch.setenv("GRADELINE_PROXIES", "1")
    monkeypatch.setenv("GRADELINE_DEMO", "1")
    settings = Settings.load()
    assert (settings.data_dir, settings.proxies, settings.demo) == (tmp_path / "a", 1, False)
    assert settings.public_url == "https://grade.example.edu"
    assert Settings.load(tmp_path / "b").data_dir == tmp_path / "b"


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("GRADELINE_PROXIES", "-1"),
        ("GRADELINE_PUBLIC_URL", "grade.example.edu"),
        ("GRADELINE_PUBLIC_URL", "https://example.edu/grade"),
        ("GRADELINE_LEASE_SECONDS", "soon"),
        ("GRADELINE_LEASE_SECONDS", "inf"),
        ("GRADELINE_SECRET_KEY", "hunter2"),
        ("GRADELINE_DATABASE_URL", "mysql://me:hunter2@db/x"),
        ("GRADELINE_DATABASE_URL", "hunter2"),
        ("GRADELINE_DATABASE_URL", "sqlite://"),
        ("GRADELINE_REDIS_URL", "hunter2:6379"),
        ("GRADELINE_REDIS_URL", "redis://:hunter2@host:port/0"),
    ],
)
def test_a_bad_value_names_its_variable_and_shows_no_secret(monkeypatch, variable, text):
    monkeypatch.setenv(variable, text)
    with pytest.raises(SetupError, match=variable) as raised:
        Database(Settings.load())
    assert "hunter2" not in str(raised.value)


def test_processes_that_start_together_agree_on_one_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(lambda _: Settings(data_dir=tmp_path).secret_key, range(8)))
    assert len(key) >= 32
    assert key != Settings(data_dir=tmp_path / "other").secret_key


def test_data_is_private_whatever_the_umask(tmp_path):
    settings, umask = Settings(data_dir=tmp_path / "data"), os.umask(0)
    try:
        with closing(Database(settings)):
            assert settings.secret_key
    finally:
        os.umask(umask)
    kept = [settings.data_dir, *(p for p in settings.data_dir.iterdir() if p.suffix != ".lock")]
    assert len(kept) >= 3
    assert {path.stat().st_mode & 0o077 for path in kept} == {0}


def test_a_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="can't be made"):
        Database(Settings(data_dir=tmp_path / "file/data"))


def test_every_variable_is_documented():
    page = (Path(__file__).parents[2] / "docs/admin/settings.md").read_text()
    assert set(ENVIRONMENT) <= set(re.findall(r"^\| `(\w+)`", page, re.MULTILINE))


def test_users_text_stays_within_one_log_line():
    record = logging.makeLogRecord({"msg": "a\nb\x1b[2J", "levelname": "INFO", "submission": 7})
    entry = json.loads(Lines("web", as_json=True).format(record))
    assert (entry["message"], entry["submission"], entry["process"]) == ("a\nb\x1b[2J", 7, "web")
    assert Lines("web", as_json=False).format(record).endswith(r"web: a\nb\x1b[2J submission=7")
