import signal
import socket
from contextlib import closing

import psutil
import pytest
import requests
from gradeline_server.database import Database
from gradeline_server.operations.flags import DEMO
from gradeline_server.operations.models import SiteFlag
from gradeline_server.settings import Settings

from tests.store.namespaces import AS_ORDINARY_USER
from tests.store.support import PROBE, opened_class, with_probe
from tests.support.server import Running, gradeline
from tests.support.waiting import wait_for


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_server_and_no_job_is_lost(tmp_path, how):
    settings = Settings(data_dir=tmp_path / "data")
    arguments = ["serve", "--data", settings.data_dir, "--port", 0, "--workers", 1]
    with opened_class(settings, files=PROBE) as course, with_probe(tmp_path, *arguments) as server:
        id = course.upload(server.url, 0, "# 1\nsleep 600").json()["id"]
        wait_for(lambda: any(not is_gone(p) and p.name() == "sleep" for p in server.descendants()))
        processes = server.descendants()
        status = server.stop(how)
        wait_for(lambda: all(map(is_gone, processes)))
        assert course.results(id) == []
        if how != signal.SIGKILL:
            assert (status, course.progress(id).status, course.job(id).deaths) == (0, "queued", 0)
            assert {event["level"] for event in server.events()} == {"info"}
            assert "Traceback" not in server.stderr.read_text()


def test_a_first_start_in_a_deep_folder_with_an_odd_name(tmp_path):
    data = tmp_path / ("it's ü?%" + "x" * 150)
    with Running(tmp_path, "serve", "--data", data, "--port", 0, "--workers", 1) as server:
        assert requests.get(server.url, timeout=30).ok
        assert "gradeline user add NAME --admin --data '" in server.stdout.read_text()
        valkey = psutil.Process(server.child_pid("valkey"))
        wait_for(lambda: len(valkey.net_connections("unix")) > 1)
        assert valkey.net_connections("inet") == []

        second = gradeline("serve", "--data", data, "--port", 0)
        assert (second.returncode, "already using" in second.stderr) == (1, True)


def refusal(*arguments, **variables):
    ended = gradeline(*arguments, **variables)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "Traceback" not in ended.stderr
    return ended.stderr


def test_a_busy_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is in use" in refusal("serve", "--data", tmp_path, "--port", port)


def test_a_folder_that_the_user_may_not_enter_is_explained(tmp_path):
    (tmp_path / "closed").mkdir(mode=0)
    arguments = ["backup", tmp_path / "closed/backup", "--data", tmp_path]
    with Running(tmp_path, *arguments, prefix=AS_ORDINARY_USER) as command:
        assert command.process.wait(60) == 1
    (tmp_path / "closed").rmdir()
    assert f"has no access to {tmp_path}/closed/backup" in command.stderr.read_text()


def test_a_demo_s_data_is_not_served(tmp_path):
    with closing(Database(Settings(data_dir=tmp_path))) as database, database.write() as session:
        session.add(SiteFlag(name=DEMO))
    assert "demo's data" in refusal("serve", "--data", tmp_path, "--port", 0)


def test_a_worker_names_the_two_settings_that_it_needs():
    assert "GRADELINE_DATABASE_URL and GRADELINE_REDIS_URL" in refusal("worker")


@pytest.mark.usefixtures("installed")
def test_a_host_that_forbids_sandboxes_gets_the_fix(tmp_path):
    forbid = 'echo 1 > /proc/sys/user/max_user_namespaces && exec "$@"'
    prefix = ["unshare", "--map-root-user", "sh", "-c", forbid, "sh", *AS_ORDINARY_USER]
    arguments = ["serve", "--data", tmp_path / "data", "--port", 0]
    with Running(tmp_path, *arguments, prefix=prefix, sandbox="bubblewrap") as server:
        assert server.process.wait(60) == 1
    assert "user.max_user_namespaces" in server.stderr.read_text()
    assert "Traceback" not in server.stderr.read_text()
    assert server.stdout.read_text() == ""
