"""Installs pinned libraries for browsers with npm, which reads the user's own settings."""

import os
import shutil
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

from gradeline_sdk import Toolchain, digest

from .authorities import authorities
from .installation import Installation, Installed, Progress, existing, once
from .toolchains import install

NODE = Toolchain(conda=("nodejs=24.16.0",))
ESBUILD = ("node_modules/.bin/esbuild", "--bundle", "--minify", "--format=esm", "--target=es2022")


class NpmPackages:
    """What the `package.json` and `package-lock.json` in a folder pin.

    If the folder has `.js` files, esbuild must be pinned too. The installed folder then holds each
    of them, bundled with all that it imports. Otherwise it holds what is in `node_modules`.
    """

    def __init__(self, folder: Path, title: str) -> None:
        self._folder, self._title = folder, title

    def installed(self) -> Installed | None:
        """It neither installs nor waits."""
        return existing(self._identity)

    def install(self, progress: Progress = None) -> Installed:
        """Raises GraderError. Of several processes, one installs and the others wait."""

        def fill(installation: Installation) -> None:
            self._fill(installation, install(NODE, progress))

        return once(self._identity, self._title, fill, progress)

    @cached_property
    def _files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self._folder.glob("*.js*")}

    @cached_property
    def _identity(self) -> object:
        return "npm", digest(self._files)

    def _fill(self, installation: Installation, node: Path) -> None:
        place = installation.path
        for name, content in self._files.items():
            (place / name).write_bytes(content)
        with tempfile.TemporaryDirectory(dir=place) as scratch:
            trusted = Path(scratch, "authorities.pem")
            trusted.write_bytes(b"\n".join(Path(each).read_bytes() for each in authorities(node)))
            env = _machines_settings() | {
                "PATH": f"{node / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
                "NODE_EXTRA_CA_CERTS": str(trusted),
            }
            quiet = ("--no-audit", "--no-fund", "--no-update-notifier")
            wanted = ("ci", "--ignore-scripts", "--include=optional", "--cache", f"{scratch}/cache")
            installation.run([node / "bin/npm", *wanted, *quiet], env)
        if entries := [name for name in self._files if name.endswith(".js")]:
            installation.run([*ESBUILD, *entries, "--outdir=bundles"], env)
            shutil.rmtree(place / "node_modules")
        results = place / ("bundles" if entries else "node_modules")
        for made in list(results.iterdir()):
            made.replace(place / made.name)
        results.rmdir()


def _machines_settings() -> dict[str, str]:
    """An npm looks for global settings in its own prefix, so ours would miss the machine's."""
    if not (npm := shutil.which("npm")):
        return {}
    asked = subprocess.run([npm, "config", "get", "globalconfig"], capture_output=True, text=True)
    path = Path(asked.stdout.strip())
    return {"npm_config_globalconfig": str(path)} if path.is_file() else {}
