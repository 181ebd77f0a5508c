"""Installs conda-forge packages. It is a program, so that no worker keeps the solver in memory."""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

import yaml

CHANNEL = "conda-forge"


def user_settings() -> dict[str, Any]:
    """What conda and mamba would read, from their files and variables."""
    home = Path.home()
    config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    paths = [Path("/etc/conda/.condarc"), Path("/etc/conda/condarc")]
    paths += [config / "conda/.condarc", config / "conda/condarc", home / ".conda/.condarc"]
    paths += [home / ".conda/condarc", home / ".condarc", home / ".mambarc"]
    paths += [Path(os.environ[name]) for name in ("CONDARC", "MAMBARC") if name in os.environ]
    settings: dict[str, Any] = {}
    for path in filter(os.path.isfile, paths):
        settings |= yaml.safe_load(path.read_bytes()) or {}
    for name in ("channel_alias", "ssl_verify"):
        if value := os.environ.get(f"CONDA_{name.upper()}"):
            settings[name] = value
    return settings


def channel(settings: dict[str, Any]) -> str:
    """The user's mirror of the channel, or else its name."""
    for key in ("mirrored_channels", "custom_multichannels"):
        if mirrors := (settings.get(key) or {}).get(CHANNEL):
            return str(mirrors[0])
    if base := (settings.get("custom_channels") or {}).get(CHANNEL, settings.get("channel_alias")):
        return f"{base.rstrip('/')}/{CHANNEL}"
    listed = settings.get("channels") or []
    return next((url for url in listed if url.rstrip("/").endswith(f"/{CHANNEL}")), CHANNEL)


def network_variables(settings: dict[str, Any]) -> dict[str, str]:
    """Conda's proxies and certificate authority, in the form that the installer reads."""
    proxies = settings.get("proxy_servers") or {}
    variables = {f"{key}_proxy": proxies[key] for key in ("http", "https") if proxies.get(key)}
    bundles = [settings.get("ssl_verify")]
    bundles += map(os.environ.get, ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"))
    for bundle in bundles:
        if isinstance(bundle, str) and (path := Path(bundle).expanduser()).is_file():
            return variables | {"SSL_CERT_FILE": str(path)}
    return variables


async def install(
    specs: list[str], constraints: list[str], prefix: str, seen_at: str, glibc: str, cache: str
) -> None:
    """Fills `prefix` with packages that expect to be at `seen_at`, and to run on `glibc`."""
    import rattler

    settings = user_settings()
    os.environ.update(network_variables(settings))
    client = rattler.Client.from_config(rattler.Config.load_from_default_locations("gradeline"))
    system = {"__glibc": glibc, "__linux": "5.4", "__unix": "0"}
    records = await rattler.solve(
        [channel(settings)],
        specs,
        gateway=rattler.Gateway(cache_dir=Path(cache, "repodata"), client=client),
        virtual_packages=[
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in system.items()
        ],
        constraints=constraints,
    )
    await rattler.install(
        records,
        prefix,
        cache_dir=Path(cache, "packages"),
        execute_link_scripts=False,
        show_progress=False,
        client=client,
        alternative_target_prefix=seen_at,
    )


if __name__ == "__main__":
    try:
        asyncio.run(install(**json.loads(sys.argv[1])))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # The installer's native threads may still call into an interpreter that is shutting down.
    os._exit(0)
