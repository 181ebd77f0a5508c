"""The private Valkey of a server that was given no Redis."""

import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from gradeline_sandbox import install
from gradeline_sdk import Toolchain

from ..settings import Settings
from .children import Child

VALKEY = Toolchain(conda=("valkey-server=9.1.0",))
SOCKET_NAME = "valkey.sock"
MAX_SOCKET_PATH_BYTES = 107


def valkey_program(progress: Callable[[str], None] | None = None) -> Path:
    return install(VALKEY, progress) / "bin" / "valkey-server"


def private_valkey(settings: Settings, progress: Callable[[str], None]) -> Child:
    """It has no port and saves nothing, since it only wakes workers."""
    listening = ["--port", "0", "--unixsocket", SOCKET_NAME, "--unixsocketperm", "600"]
    quiet = ["--save", "", "--loglevel", "nothing"]
    return Child("valkey", [valkey_program(progress), *listening, *quiet], cwd=settings.data_dir)


def private_redis_url(settings: Settings) -> str:
    """Valid for as long as this process lives, however long the data folder's path is."""
    path = os.fsencode(settings.private_path(SOCKET_NAME))
    if len(path) > MAX_SOCKET_PATH_BYTES:
        folder = os.open(settings.data_dir, os.O_PATH)
        return f"unix:///proc/{os.getpid()}/fd/{folder}/{SOCKET_NAME}"
    return f"unix://{quote(path)}"
