"""Installing the browser's libraries."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from gradeline_sandbox import NpmPackages
from gradeline_sandbox.npm import NODE
from gradeline_sandbox.toolchains import install
from gradeline_server.workbench import bundles

PINS = Path(bundles.__file__).with_name("libraries")


def test_every_library_is_pinned_by_its_hash_and_names_no_host():
    lock = (PINS / "package-lock.json").read_text()
    wanted, *packages = json.loads(lock)["packages"].values()
    assert wanted["dependencies"] == json.loads((PINS / "package.json").read_text())["dependencies"]
    assert all("integrity" in each for each in packages)
    assert "://" not in lock


def test_the_users_mirror_is_asked_and_its_failure_is_reported(tmp_path, monkeypatch):
    asked = []

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    wanted = {"dependencies": {"sample": "1.0.0"}}
    lock = {
        "lockfileVersion": 3,
        "packages": {"": wanted, "node_modules/sample": {"version": "1.0.0"}},
    }
    (tmp_path / "package.json").write_text(json.dumps(wanted))
    (tmp_path / "package-lock.json").write_text(json.dumps(lock))
    monkeypatch.setattr(bundles, "LIBRARIES", NpmPackages(tmp_path, "a sample"))
    install(NODE)
    with HTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        for name in [name for name in os.environ if name.lower().startswith("npm_config_")]:
            monkeypatch.delenv(name)
        settings = f"registry=http://127.0.0.1:{mirror.server_port}/\nnoproxy=127.0.0.1\n"
        (tmp_path / ".npmrc").write_text(settings)
        monkeypatch.setenv("npm_config_userconfig", str(tmp_path / ".npmrc"))
        check = bundles.libraries_check(print)
        mirror.shutdown()
    assert asked[0].startswith("/sample")
    assert not check.ok and "Could not install a sample" in check.fix
    assert bundles.installed_file("libraries/xterm.js") is None
