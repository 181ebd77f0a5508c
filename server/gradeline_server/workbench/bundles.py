"""CodeMirror and xterm.js, which the server installs into its cache from `libraries/`."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from gradeline_sandbox import Check, NpmPackages
from gradeline_sdk import GraderError

log = logging.getLogger(__name__)

LIBRARIES = NpmPackages(Path(__file__).with_name("libraries"), "the editor's libraries")
RETRY_SECONDS = 600
ASSETS = ("libraries/codemirror.js", "libraries/xterm.js", "libraries/xterm.css")


def installed_file(asset: str) -> bytes | None:
    installed = LIBRARIES.installed() if asset in ASSETS else None
    return (installed.path / Path(asset).name).read_bytes() if installed else None


def keep_trying_to_install(server_answers: threading.Event) -> None:
    server_answers.wait()
    while not LIBRARIES.installed():
        log.info("Installing the editor's libraries (only this once)")
        argv, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        with subprocess.Popen(argv, stdin=pipe, stdout=pipe, start_new_session=True) as installer:
            assert installer.stdout is not None
            cause = installer.stdout.read().decode(errors="replace").strip()
            installer.wait()
        if not LIBRARIES.installed():
            log.warning("The editor is a plain text area until its libraries install. %s", cause)
            time.sleep(RETRY_SECONDS)


def libraries_check(progress: Callable[[str], None]) -> Check:
    name = "Editor's libraries"
    try:
        folder = LIBRARIES.install(progress).path
    except (GraderError, OSError) as error:
        detail = "They could not be installed, so the editor is a plain text area."
        return Check(name, False, detail, str(error))
    return Check(name, True, f"Installed in {folder}.")


def _end_with_the_server() -> None:
    """Its end closes our input, however it comes. npm is in our group, and so ends too."""
    os.read(0, 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    print(libraries_check(log.debug).fix)
