import shutil
import socket
from types import SimpleNamespace

from gradeline_server.operations import checks
from gradeline_server.settings import Settings

from tests.support.server import gradeline
from tests.web.support import World


def failures(monkeypatch, **settings):
    monkeypatch.setattr(checks, "sandbox_checks", lambda *arguments: ())
    return {
        each.name: each.fix for each in checks.checks(Settings(**settings), print) if not each.ok
    }


def test_the_command_finds_work_that_nobody_grades(make_app, tmp_path):
    World(make_app()).hand_in()
    outcome = gradeline("doctor", "--data", tmp_path)
    assert outcome.returncode == 1
    assert "FAIL  Queue: Workers running: 0. Jobs to do: 1.\n      Fix: Start" in outcome.stdout
    for name in ("Database", "Valkey", "Editor's libraries", "Sandbox", "Limits"):
        assert f"ok    {name}: " in outcome.stdout


def test_each_fault_has_its_fix(make_app, tmp_path, monkeypatch):
    make_app()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        where = f"127.0.0.1:{deaf.getsockname()[1]}"
        found = failures(monkeypatch, data_dir=tmp_path, redis_url=f"redis://{where}")
        assert "GRADELINE_REDIS_URL" in found["Redis"]
        found = failures(monkeypatch, data_dir=tmp_path, database_url=f"postgresql://{where}/x")
        assert "GRADELINE_DATABASE_URL" in found["Database"]

    damaged = tmp_path / "damaged"
    damaged.mkdir()
    (damaged / "gradeline.db").write_bytes(b"not a database" * 100)
    assert "restore" in failures(monkeypatch, data_dir=damaged)["Database"]

    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**6))
    found = failures(monkeypatch, data_dir=tmp_path / "new")
    assert found.keys() == {"Disk for data", "Disk for toolchains"}
    assert not (tmp_path / "new").exists()
