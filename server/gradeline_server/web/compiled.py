"""Keeps compiled templates in the cache, so that no process's first pages wait for the compiler."""

import pickle
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from zlib import crc32

from gradeline_sandbox import cache_dir
from jinja2 import FileSystemBytecodeCache
from jinja2.bccache import Bucket


class CompiledTemplates(FileSystemBytecodeCache):
    """No page fails for a cache that is full, read-only, damaged or gone."""

    def __init__(self) -> None:
        super().__init__(str(cache_dir() / "templates"), f"{_edition()}-%s")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(mode=0o700, parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _edition() -> str:
    """Jinja itself checks only a template's source, and not what it was compiled with."""
    settings = crc32(Path(__file__).with_name("templating.py").read_bytes())
    return f"{version('gradeline')}-{version('jinja2')}-{settings:x}"
