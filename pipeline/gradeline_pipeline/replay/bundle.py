"""The files of a bundle: `replay.json`, `assignment/`, `submission/` and `installed/`."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

from gradeline_sdk import Files, Frozen, Result, under
from gradeline_sdk.examining.conditions import DEFAULT_SEED
from gradeline_sdk.examining.provenance import PluginPin
from pydantic import Field, ValidationError

from ..errors import InvalidAssignment, RejectedUpload
from ..plugins.installed import installed_plugins, package_files
from ..rehearsals.verdicts import Verdicts
from ..uploads.tree import Uploads, unpack_folder

RECORD = "replay.json"
BUILT_IN = "gradeline_plugins."


class Record(Frozen):
    format: Literal[1] = 1
    gradeline: str
    """The version that made the bundle."""
    assignment_version: int
    plugins: tuple[PluginPin, ...]
    seed: int = Field(ge=0, lt=2**31)
    """Of the tested code's unseeded random numbers. Each step's own is with its verdicts."""
    masked: bool
    """Names were taken out of the submission, for blind grading."""
    verdicts: Verdicts


@dataclass(frozen=True)
class Bundle:
    record: Record
    assignment: Files
    """With the code of each plugin that this machine lacks."""
    submission: Files


def bundle_files(
    assignment: Files, number: int, submission: Files, result: Result, *, masked: bool
) -> Files:
    """`assignment` has its uploaded plugins inside, and `number` is its version's."""
    record = Record(
        gradeline=version("gradeline"),
        assignment_version=number,
        plugins=result.plugins,
        seed=DEFAULT_SEED,
        masked=masked,
        verdicts=Verdicts.of(result),
    )
    folders = {"assignment": assignment, "submission": submission}
    used = {it.name for it in result.plugins}
    for plugin in installed_plugins():
        if plugin.manifest.name in used and not plugin.module.startswith(BUILT_IN):
            folders[f"installed/{plugin.manifest.name}"] = package_files(plugin.folder)
    files = {f"{name}/{path}": it for name, each in folders.items() for path, it in each.items()}
    return {RECORD: record.model_dump_json(indent=1).encode(), **files}


def read_bundle(uploads: Uploads) -> Bundle | None:
    """From a zip, or from its unpacked folder. None if it is no bundle."""
    try:
        files: Files = unpack_folder(uploads)
    except RejectedUpload as error:
        raise InvalidAssignment(str(error)) from None
    records = (path for path in files if path.rpartition("/")[2] == RECORD)
    outermost = min(records, key=len, default=RECORD).removesuffix(RECORD)
    files = under(files, outermost[:-1]) if outermost else files
    if RECORD not in files or not (assignment := dict(under(files, "assignment"))):
        return None
    try:
        record = Record.model_validate_json(files[RECORD])
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise InvalidAssignment(
            f"{RECORD} is damaged, or was made by a later version of Gradeline. Download the "
            f"bundle again, or upgrade. {where and where + ': '}{problem['msg']}"
        ) from None
    here = {plugin.manifest.name for plugin in installed_plugins()}
    for path, content in under(files, "installed").items():
        if path.partition("/")[0] not in here:
            # As a part of the assignment, it runs in a sandbox.
            assignment[f"plugins/{path}"] = content
    return Bundle(record, assignment, under(files, "submission"))
