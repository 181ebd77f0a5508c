"""What a sign-in plugin implements."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import pluggy
from pydantic import BaseModel

from ..accounts.models import User

PROJECT = "gradeline.sign_in"
TIMEOUT_SECONDS = 10

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@dataclass(frozen=True)
class Claim:
    """What a method says of the person whom it has just recognised."""

    subject: str
    """Never changes, and is never given to anyone else."""
    username: str = ""
    name: str = ""
    address: str = ""
    address_is_verified: bool = False


class Failure(Exception):
    """The method is out of reach or wrongly set up. The text is for the administrator."""


class Kind(BaseModel, frozen=True):
    """Its fields are its options, from which the administrator's form is made."""

    key: ClassVar[str]
    label: ClassVar[str]

    def probe(self) -> None:
        """Raises `Failure` if nobody could sign in."""


class PasswordKind(Kind, frozen=True):
    """Judges what was typed on the sign-in page."""

    @abstractmethod
    def check(self, username: str, password: str) -> Claim | User | None: ...


class RedirectKind(Kind, frozen=True):
    """Has a button, which sends the browser away and gets it back."""

    @abstractmethod
    def begin(self, return_url: str) -> str:
        """Where the browser goes."""

    @abstractmethod
    def finish(self) -> Claim:
        """Judges the current request, with which the browser has come back."""


@hookspec
def sign_in_kind() -> type[Kind]:
    """The kind of method that the plugin provides."""
    raise NotImplementedError
