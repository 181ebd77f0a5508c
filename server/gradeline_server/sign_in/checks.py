"""What `gradeline doctor` says of the sign-in methods."""

from collections.abc import Iterator

from gradeline_sandbox import Check

from ..database import Database
from .registry import fault_of
from .services import outside_methods


def sign_in_checks(database: Database) -> Iterator[Check]:
    with database.read() as session:
        methods = [each for each in outside_methods(session) if each.is_on]
    for method in methods:
        fault = fault_of(method, database.vault)
        fix = "Correct it under Administration → Sign-in." if fault else ""
        yield Check(f"Sign-in with {method.title}", not fault, fault or "No fault found.", fix)
