"""Turns an instructor's files into a described plugin, or refuses them."""

from collections.abc import Callable, Sequence
from contextlib import closing

from gradeline_sdk import Budget, Command, Files, GraderError, Toolchain, digest, under
from gradeline_sdk.remote.server import serve
from gradeline_sdk.remote.steps import Offer, Request

from ..assignments.folder import proper_path
from ..assignments.formats import StepKeys
from ..errors import InvalidPlugin, RejectedUpload
from ..memory import Memory
from ..policy import Policy
from ..settings import keys_of
from ..uploads.limits import MB
from ..uploads.tree import Uploads, folder_with, unpack_folder
from .catalog import check_prefixes
from .guard import Guard
from .guest import GuestChannel, exempt_packages, guest_command
from .manifest import MANIFEST, Manifest, read_manifest, read_toolchain
from .plugin import Plugin
from .uploaded import PluginDescription, UploadedPlugin

MAX_PLUGIN_BYTES = 20 * MB
MAX_OFFER_BYTES = 1 * MB
LEFT_BY_TOOLS = ("__pycache__", "*.pyc", ".*_cache", ".venv")

Progress = Callable[[str], None] | None


def unpack_plugin(uploads: Uploads) -> Files:
    """The files of a plugin that came loose or zipped, in any enclosing folders."""
    try:
        files = folder_with(MANIFEST, unpack_folder(uploads, LEFT_BY_TOOLS))
    except RejectedUpload as error:
        raise InvalidPlugin(str(error)) from None
    return {MANIFEST if path.lower() == MANIFEST else path: data for path, data in files.items()}


def read_plugin_manifest(files: Files, policy: Policy) -> Manifest:
    """The part of `check_plugin` that needs no sandbox. Raises InvalidPlugin."""
    for name in (MANIFEST, "__init__.py"):
        if name not in files:
            raise InvalidPlugin(f"There is no {name}. A plugin has {MANIFEST} and __init__.py.")
    if sum(map(len, files.values())) > MAX_PLUGIN_BYTES:
        raise InvalidPlugin(f"The plugin is larger than {MAX_PLUGIN_BYTES // MB} MB.")
    manifest = read_manifest(files[MANIFEST])
    check_prefixes(manifest)
    toolchain = read_toolchain(manifest.toolchain, files.__getitem__)
    try:
        policy.check_packages(toolchain, exempt_packages())
    except GraderError as error:
        raise InvalidPlugin(str(error)) from None
    return manifest


def check_plugin(
    files: Files, policy: Policy | None = None, progress: Progress = None
) -> PluginDescription:
    """Installs the plugin's packages and imports it, in a sandbox. Raises InvalidPlugin.

    Raises SandboxUnavailable if this machine has no sandbox.
    """
    from gradeline_sandbox import SandboxUnavailable

    policy = policy or Policy()
    manifest = read_plugin_manifest(files, policy)
    toolchain = read_toolchain(manifest.toolchain, files.__getitem__)
    try:
        offer = _offer(files, toolchain, policy, progress)
    except SandboxUnavailable:
        raise
    except GraderError as error:
        raise InvalidPlugin(str(error)) from None
    description = PluginDescription(
        digest=digest(files), manifest=manifest, toolchain=toolchain, offer=offer
    )
    _check_steps(UploadedPlugin(description))
    return description


def folder_plugins(
    files: Files,
    given: Sequence[Plugin],
    policy: Policy | None,
    progress: Progress,
    may_check: bool,
) -> list[UploadedPlugin]:
    """Those in an assignment's `plugins/`. One that is among `given` is not checked again."""
    described = {
        plugin.digest: plugin.description for plugin in given if isinstance(plugin, UploadedPlugin)
    }
    plugins = []
    for path, code in own_plugins(files).items():
        if (description := described.get(digest(code))) is None and not may_check:
            raise InvalidPlugin(f"{path} has not been checked yet.")
        try:
            description = description or check_plugin(code, policy, progress)
        except InvalidPlugin as error:
            raise InvalidPlugin(f"{path}: {error}") from None
        plugins.append(UploadedPlugin(description, code))
    return plugins


def own_plugins(files: Files) -> dict[str, Files]:
    """The files of each plugin in an assignment's `plugins/`, by its path. Raises InvalidPlugin."""
    folder = under({proper_path(path): data for path, data in files.items()}, "plugins")
    plugins = {}
    for name in sorted(
        {path.partition("/")[0] for path in folder if "/" in path or path.lower().endswith(".zip")}
    ):
        uploads = [file for file in folder.items() if file[0].partition("/")[0] == name]
        try:
            plugins[f"plugins/{name}"] = unpack_plugin(uploads)
        except InvalidPlugin as error:
            raise InvalidPlugin(f"plugins/{name}: {error}") from None
    return plugins


def _offer(files: Files, toolchain: Toolchain, policy: Policy, progress: Progress) -> Offer:
    from gradeline_sandbox import Sandbox

    memory, key = Memory(), ("offer", digest(files))
    if (known := memory.recall(*key)) is not None:
        return Offer.model_validate_json(known)
    with Sandbox(progress) as sandbox:
        with closing(sandbox.start(guest_command(files, sandbox), False)) as process:
            channel = GuestChannel(process, policy, ready=False)
            offer: Offer = serve(
                channel, Request(action="describe"), Offer, None, Guard(policy, "")
            )
        # A package that doesn't exist should be refused now, and not on a student's upload.
        sandbox.run(Command(argv=("true",), toolchain=toolchain), {}, b"", Budget(), (), ())
    if len(known := offer.model_dump_json()) > MAX_OFFER_BYTES:
        raise InvalidPlugin("The descriptions of the plugin's steps and options are too long.")
    memory.remember(*key, value=known)
    return offer


def _check_steps(plugin: UploadedPlugin) -> None:
    for use in plugin.steps:
        try:
            keys = keys_of(plugin.options(use))
        except Exception as error:  # The schema is the plugin's word, and may be anything.
            raise InvalidPlugin(f"The options of {use} are not usable: {error!r:.200}") from None
        if taken := sorted(keys & keys_of(StepKeys)):
            raise InvalidPlugin(
                f"Every step has the key `{taken[0]}`. Rename that option of {use}."
            )
