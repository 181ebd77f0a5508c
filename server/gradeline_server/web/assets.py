"""The static files of all features, addressed by content so that browsers may keep them."""

import hashlib
import mimetypes
from dataclasses import dataclass

from flask import current_app, url_for
from gradeline_feedback import stylesheet

from ..discovery import functions_named
from .features import Features


@dataclass(frozen=True)
class Asset:
    content: bytes
    media_type: str
    version: str


def collect(features: Features) -> dict[str, Asset]:
    """Every `static/` folder, and `site.css`: the report's styles, then each feature's."""
    contents = {
        f"{name}/{path.relative_to(folder / 'static')}": path.read_bytes()
        for name, folder in features.folders.items()
        for path in (folder / "static").rglob("*")
        if path.is_file()
    }
    sheets = sorted(
        (name for name in contents if name.endswith(".css") and name.count("/") == 1),
        key=lambda name: (not name.startswith("web/"), name),
    )
    contents["site.css"] = b"\n".join([stylesheet().encode(), *map(contents.pop, sheets)])
    return _assets_of(contents)


def _assets_of(contents: dict[str, bytes]) -> dict[str, Asset]:
    return {
        name: Asset(
            content,
            mimetypes.guess_type(name)[0] or "application/octet-stream",
            hashlib.sha256(content).hexdigest()[:12],
        )
        for name, content in contents.items()
    }


def assets() -> dict[str, Asset]:
    found: dict[str, Asset] = current_app.extensions["gradeline.assets"]
    return found


def find_asset(name: str) -> Asset | None:
    """Also finds what a feature's `bundles.py` has installed since this process started."""
    if name not in assets():
        for installed_file in functions_named("bundles", "installed_file"):
            if content := installed_file(name):
                assets().update(_assets_of({name: content}))
    return assets().get(name)


def asset_url(name: str) -> str:
    return url_for("web.asset", name=name, v=assets()[name].version)
