"""Fills in the templates of `gradeline new`."""

import re
from pathlib import Path
from typing import Any

import click
import jinja2
import tomlkit
from gradeline_feedback import printable
from gradeline_pipeline import (
    InvalidAssignment,
    InvalidPlugin,
    RejectedUpload,
    read_assignment,
    read_path,
)
from gradeline_pipeline.assignments.importing import IMPORT_REMARKS, import_assignment, title_from
from gradeline_pipeline.plugins.catalog import check_prefixes
from gradeline_pipeline.plugins.installed import installed_plugins
from gradeline_pipeline.plugins.manifest import MANIFEST, read_manifest
from gradeline_pipeline.settings import suggest
from gradeline_pipeline.uploads.archives import without_suffix
from gradeline_sdk import Files

TEMPLATES = Path(__file__).with_name("new_templates")
ASSIGNMENT_FOLDERS = ("starter", "provided", "reference", "solution", "lib", "data")


def write_assignment(folder: Path, prefix: str | None) -> None:
    steps = _steps_of(prefix) if prefix else []
    files = _render(
        "assignment",
        title=title_from(folder.resolve().name),
        steps=steps,
        feeds_factors=any(step["active"] and step["factor"] for step in steps),
    )
    _write(folder, files, ASSIGNMENT_FOLDERS)


def write_imported(source: Path, folder: Path | None, prefix: str | None) -> tuple[Path, str]:
    """Returns the folder, and what to tell of it."""
    source = source.resolve()
    name = source.name if source.is_dir() else without_suffix(source.name).partition(".")[0]
    try:
        made = import_assignment(
            read_path(source), folder.resolve().name if folder else name, prefix
        )
        read_assignment(made.files)
    except (InvalidAssignment, RejectedUpload) as error:
        raise click.UsageError(printable(f"{source.name} can't be imported. {error}")) from None
    folder = folder or Path(f"{name}-gradeline")
    if folder.is_dir() and any(folder.iterdir()):
        raise click.UsageError(f"{folder} is not empty. Name a new folder.")
    _write(folder, made.files)
    lines = [f"Made {folder}, from {made.kind}."]
    if made.remarks:
        lines += ["", f"Look into these, and then delete {IMPORT_REMARKS}:"]
    return folder, "\n".join(map(printable, [*lines, *(f"  - {it}" for it in made.remarks)]))


def write_plugin(folder: Path) -> str:
    """Returns the plugin's name."""
    name = "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower()))
    files = _render("plugin", name=name)
    try:
        check_prefixes(read_manifest(files[MANIFEST]))
    except InvalidPlugin as error:
        raise click.UsageError(f"A plugin is named after its folder. {error}") from None
    _write(folder, files)
    return name


def _steps_of(prefix: str) -> list[dict[str, Any]]:
    """The first step, and those that feed a new factor, are switched on if they need no option."""
    plugins = {each: p for p in installed_plugins() for each in p.manifest.offered_prefixes}
    if prefix not in plugins:
        raise click.UsageError(f"No plugin has the prefix `{prefix}`. {suggest(prefix, plugins)}")
    steps: list[dict[str, Any]] = []
    supplied: set[str] = set()
    for use, step in plugins[prefix].steps.items():
        if use.startswith(f"{prefix}."):
            schema = plugins[prefix].options(use).model_json_schema()
            gives = {*step.publishes, *filter(None, [step.factor])}
            is_wanted = not steps or (step.factor and step.factor not in supplied)
            active = is_wanted and supplied >= set(step.needs) and "required" not in schema
            supplied |= gives if active else set()
            steps.append(
                {**dict(step), "use": use, "active": active, "options": schema["properties"]}
            )
    return steps


def _render(kind: str, **values: object) -> Files:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / kind),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["toml"] = _toml
    return {
        name.removesuffix(".jinja"): templates.get_template(name).render(values).encode()
        for name in templates.list_templates()
    }


def _toml(value: object) -> str:
    """On one line, as the only item of an array is."""
    array = tomlkit.array()
    array.append(value)
    return array.as_string()[1:-1]


def _write(folder: Path, files: Files, subfolders: tuple[str, ...] = ()) -> None:
    try:
        if taken := [name for name in files if (folder / name).exists()]:
            raise click.UsageError(f"{folder / taken[0]} exists already. Name a new folder.")
        for subfolder in ("", *subfolders):
            (folder / subfolder).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise click.ClickException(
            f"{error.filename} can't be written: {error.strerror}."
        ) from None
