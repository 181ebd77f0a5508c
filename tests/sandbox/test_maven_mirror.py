"""Jars come through the mirror that Maven's settings name."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from gradeline_sandbox import cache_dir, install, installation, maven
from gradeline_sandbox.toolchains import MAVEN

POM = maven.pom([]).replace("toolchain", "campus").encode()
OWN = {"/gradeline/campus/1/campus-1.pom": POM, "/gradeline/campus/1/campus-1.jar": b"a jar"}


def fetch(coordinates, folder):
    folder.mkdir()
    with (folder.parent / "lock").open("w") as lock:
        under_way = installation.Installation(folder, "jars", lock.fileno())
        maven.fetch(under_way, coordinates, install(MAVEN))


@pytest.fixture
def fetched_plugin(tmp_path, monkeypatch):
    """Maven's own plugin comes from this user's local repository, as the mirror lacks it."""
    repository = Path.home() / ".m2/repository"
    group, artifact, version, _ = maven.GOAL.split(":")
    if not repository.joinpath(*group.split("."), artifact, version).exists():
        fetch([], tmp_path / "plugin")
    monkeypatch.setenv("MAVEN_OPTS", f"-Dmaven.repo.local.tail={repository}")


@pytest.fixture
def mirror(fetched_plugin):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.removesuffix(".sha1")
            if (body := OWN.get(path)) is None:
                return self.send_error(404)
            self.send_response(200)
            self.end_headers()
            digest = hashlib.sha1(body).hexdigest().encode()
            return self.wfile.write(body if path == self.path else digest)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_mirror_in_the_users_settings_serves_the_jars(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADELINE_CACHE", str(cache_dir()))
    monkeypatch.setenv("HOME", str(home := tmp_path / "a home"))
    (home / ".m2").mkdir(parents=True)
    (home / ".m2/settings.xml").write_text(f"""<settings>
        <localRepository>{home}/repository</localRepository>
        <mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>{mirror}</url></mirror></mirrors>
    </settings>""")
    fetch(["gradeline:campus:1"], jars := tmp_path / "jars")
    assert {jar.name: jar.read_bytes() for jar in jars.iterdir()} == {"campus.jar": b"a jar"}
