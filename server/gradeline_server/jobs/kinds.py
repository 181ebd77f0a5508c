"""Finds the kinds of job: each feature's `handlers.py` names its own."""

import importlib
from pathlib import Path

from gradeline_pipeline import Grader

from ..database import Database
from .worker import Handler

SERVER = Path(__file__).parent.parent


def feature_handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    found: dict[str, Handler] = {}
    for path in sorted(SERVER.glob("*/handlers.py")):
        module = importlib.import_module(f"{SERVER.name}.{path.parent.name}.handlers")
        for kind, handler in module.handlers(database, grader).items():
            if found.setdefault(kind, handler) is not handler:
                raise ValueError(f"Two features have a kind of job named {kind}.")
    return found
