"""Reads assignments and uploads, loads plugins, runs the chain and computes the score."""

from .assignments.assignment import Assignment, ChainStep
from .assignments.folder import unpack_assignment
from .assignments.formats import MAX_POINTS, Rubric
from .assignments.reader import read_assignment, read_manual_grading, read_upload
from .errors import InvalidAssignment, InvalidPlugin, RejectedUpload
from .grader import Grader
from .plugins.checking import check_plugin, own_plugins, read_plugin_manifest, unpack_plugin
from .plugins.installed import installed_plugins, installed_tokenisers
from .plugins.manifest import Manifest
from .plugins.plugin import Plugin
from .plugins.uploaded import PluginDescription, UploadedPlugin
from .policy import PackageRule, Policy
from .score import rescored
from .uploads.archives import Entry
from .uploads.bulk import list_bulk, read_entries
from .uploads.limits import (
    MAX_ARCHIVE_DEPTH,
    MAX_FILES,
    MAX_FOLDER_DEPTH,
    MAX_UNPACKED_BYTES,
    MAX_UPLOAD_BYTES,
)
from .uploads.tree import read_path

__all__ = [
    "MAX_ARCHIVE_DEPTH",
    "MAX_FILES",
    "MAX_FOLDER_DEPTH",
    "MAX_POINTS",
    "MAX_UNPACKED_BYTES",
    "MAX_UPLOAD_BYTES",
    "Assignment",
    "ChainStep",
    "Entry",
    "Grader",
    "InvalidAssignment",
    "InvalidPlugin",
    "Manifest",
    "PackageRule",
    "Plugin",
    "PluginDescription",
    "Policy",
    "RejectedUpload",
    "Rubric",
    "UploadedPlugin",
    "check_plugin",
    "installed_plugins",
    "installed_tokenisers",
    "list_bulk",
    "own_plugins",
    "read_assignment",
    "read_entries",
    "read_manual_grading",
    "read_path",
    "read_plugin_manifest",
    "read_upload",
    "rescored",
    "unpack_assignment",
    "unpack_plugin",
]
