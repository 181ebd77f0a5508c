"""Reads a lab's settings from the `.yml` that Autolab exports."""

import re
from typing import Any

from gradeline_sdk import CannotImport, Files, decode
from pydantic import BaseModel, Field, ValidationError, model_validator

MAX_BYTES = 200_000


class _Section(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value not in ("", "~", "null")}


class General(_Section):
    display_name: str = ""
    description: str = ""
    handin_filename: str = ""
    handout: str = ""
    writeup: str = ""
    max_submissions: int = -1
    max_grace_days: int = 0
    group_size: int = 1


class Problem(_Section):
    name: str
    max_score: float = Field(default=0, ge=0, le=1e6)
    optional: bool = False


class Autograder(_Section):
    autograde_timeout: int = Field(default=180, gt=0)
    autograde_image: str = ""
    release_score: bool = True


class Lab(_Section):
    general: General = General()
    problems: list[Problem] = []
    autograder: Autograder = Autograder()
    scoreboard: Any = None
    late_penalty: Any = None
    version_penalty: Any = None
    dates: Any = None


def read_lab(files: Files) -> Lab:
    """An empty one if the folder has no such file."""
    import yaml  # An uploaded copy of this plugin has no YAML, and imports nothing.

    for path, content in sorted(files.items()):
        if not re.fullmatch(r"[^/]+\.ya?ml", path, re.IGNORECASE) or len(content) > MAX_BYTES:
            continue
        if re.search(r"(?m)^general:", text := decode(content)):
            try:
                # This loader makes only text, lists and tables, whatever Ruby's tags say.
                return Lab.model_validate(yaml.load(text, yaml.BaseLoader))
            except ValidationError as error:
                first = error.errors()[0]
                where = ".".join(map(str, first["loc"]))
                raise CannotImport(f"{path} is wrong at {where}: {first['msg']}.") from None
            except (yaml.YAMLError, RecursionError) as error:
                raise CannotImport(f"{path} is not valid YAML: {error}") from None
    return Lab()
