"""Where a Gradeline process keeps its data and finds its services."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from filelock import FileLock, Timeout
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    Field,
    HttpUrl,
    NonNegativeInt,
    TypeAdapter,
    ValidationError,
)

from .errors import SetupError


def _origin(url: HttpUrl) -> str:
    if url.path != "/" or url.query or url.fragment or url.username:
        raise ValueError("give only the scheme and the host, as in https://grade.example.edu")
    return str(url).rstrip("/")


Address = Annotated[HttpUrl, AfterValidator(_origin)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]

ENVIRONMENT: dict[str, tuple[str, Any]] = {
    "GRADELINE_DATA": ("data_dir", Path),
    "GRADELINE_DATABASE_URL": ("database_url", str),
    "GRADELINE_REDIS_URL": ("redis_url", str),
    "GRADELINE_SECRET_KEY": ("given_secret_key", str),
    "GRADELINE_PUBLIC_URL": ("public_url", Address),
    "GRADELINE_PROXIES": ("proxies", NonNegativeInt),
    "GRADELINE_LOG_FORMAT": ("log_format", Literal["json", "text"]),
    "GRADELINE_LEASE_SECONDS": ("lease_seconds", Seconds),
    "GRADELINE_SLOW_SECONDS": ("slow_seconds", Seconds),
    "GRADELINE_TERMINALS": ("terminals", NonNegativeInt),
}
"""Each variable's field and type. `demo` has none, so no stray variable can open sign-in."""

MIN_SECRET_KEY_LENGTH = 32


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=lambda: user_data_path("gradeline") / "server")
    database_url: str = field(default="", repr=False)
    """Empty means SQLite in the data folder."""
    redis_url: str = field(default="", repr=False)
    """Empty means none: `serve` then starts a private Valkey, and fills this in."""
    given_secret_key: str = field(default="", repr=False)
    public_url: str | None = None
    """The address that users type, with no slash at its end."""
    proxies: int = 0
    """How many reverse proxies stand in front, whose X-Forwarded headers are trusted."""
    log_format: Literal["json", "text"] | None = None
    """None means text on a terminal, and JSON elsewhere."""
    demo: bool = False
    lease_seconds: float = 15
    """A worker that is silent for this long is taken for dead."""
    slow_seconds: float = 10
    """A job that runs for this long is moved out of the way of the others."""
    terminals: int = 50
    """How many programs may run in terminals at once on this host."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "data_dir", self.data_dir.expanduser().absolute())
        if 0 < len(self.given_secret_key) < MIN_SECRET_KEY_LENGTH:
            raise SetupError(
                f"GRADELINE_SECRET_KEY needs at least {MIN_SECRET_KEY_LENGTH} characters. "
                "Unset it to have one generated."
            )

    @classmethod
    def load(cls, data_dir: Path | None = None, **overrides: Any) -> Self:
        """The arguments, then the GRADELINE_* variables, then the defaults."""
        values: dict[str, Any] = {}
        for variable, (name, kind) in ENVIRONMENT.items():
            if text := os.environ.get(variable, "").strip():
                try:
                    values[name] = TypeAdapter(kind).validate_python(text)
                except ValidationError as error:
                    reason = error.errors()[0]["msg"].removeprefix("Value error, ")
                    raise SetupError(f"{variable}: {reason}.") from None
        if data_dir is not None:
            values["data_dir"] = data_dir
        return cls(**values | overrides)

    def private_path(self, name: str) -> Path:
        """A path in the data folder, which is made, for its owner alone, if it is missing."""
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"The data folder {self.data_dir} can't be made: {error.strerror}. "
                "Choose another with --data."
            ) from None
        if not os.access(self.data_dir, os.R_OK | os.W_OK | os.X_OK):
            raise SetupError(
                f"The data folder {self.data_dir} belongs to another user or is read-only. "
                "Run this command as its owner."
            )
        return self.data_dir / name

    @contextmanager
    def exclusive_use(self) -> Iterator[None]:
        """Keeps a second server, or a restore, away from the data folder."""
        try:
            held = FileLock(self.private_path("server.lock")).acquire(blocking=False)
        except Timeout:
            raise SetupError(
                f"A Gradeline server is already using {self.data_dir}. "
                "Stop it, or choose another folder with --data."
            ) from None
        with held:
            yield

    @cached_property
    def secret_key(self) -> str:
        """Signs cookies. Generated on first use and kept in the data folder, unless given."""
        if self.given_secret_key:
            return self.given_secret_key
        path = self.private_path("secret-key")
        with FileLock(self.private_path("secret-key.lock")):
            if not path.exists() or not path.read_text().strip():
                self.keep_secret_key(secrets.token_urlsafe(48))
            return path.read_text().strip()

    def keep_secret_key(self, key: str) -> None:
        path = self.private_path("secret-key")
        path.touch(mode=0o600)
        path.write_text(key)
