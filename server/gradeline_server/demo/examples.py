"""The example assignments, and the sample uploads that come with each."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gradeline_sdk import Files, under

EXAMPLES = Path(__file__).parent / "assignments"
"""A link to the repository's `examples/`, which a wheel holds as a copy."""


@dataclass(frozen=True)
class Sample:
    description: str
    files: Files


@dataclass(frozen=True)
class Example:
    files: Files
    """The assignment, without its samples."""
    samples: Mapping[str, Sample]


def featured_names() -> list[str]:
    return list(tomllib.loads((EXAMPLES / "demo.toml").read_text("utf-8"))["featured"])


def example_names() -> list[str]:
    return sorted(path.parent.name for path in EXAMPLES.glob("*/assignment.toml"))


def read_example(folder: Path) -> Example:
    """A sample is the model solution, less the files in its `remove`, with its own laid over."""
    # Installing a wheel compiles every Python file in it, these too.
    paths = (each for each in folder.rglob("*") if "__pycache__" not in each.parts)
    files = {str(each.relative_to(folder)): each.read_bytes() for each in paths if each.is_file()}
    samples = {}
    for name in sorted(each.parent.name for each in folder.glob("samples/*/sample.toml")):
        overlay = under(files, f"samples/{name}")
        settings = tomllib.loads(overlay.pop("sample.toml").decode())
        removed = settings.get("remove", ())
        kept = {
            path: data for path, data in under(files, "solution").items() if path not in removed
        }
        samples[name] = Sample(settings["description"], kept | overlay)
    own = {path: data for path, data in files.items() if not path.startswith("samples/")}
    return Example(own, dict(sorted(samples.items(), key=lambda each: each[0] == "perfect")))
