"""Built-in plugins have no privileges: each gives the same results from outside the grader."""

import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import tomlkit
from gradeline_pipeline import (
    UploadedPlugin,
    check_plugin,
    read_assignment,
    read_path,
    read_upload,
    unpack_assignment,
    unpack_plugin,
)
from gradeline_pipeline.plugins.installed import InstalledPlugin, installed_plugins, package_files
from gradeline_sdk import Outcome
from gradeline_sdk.remote.server import serve
from gradeline_sdk.remote.steps import Request

from tests.pipeline.support import zipped

EXAMPLES = Path(__file__).parents[2] / "examples"
BUILT_IN = {plugin.manifest.name: plugin for plugin in installed_plugins()}

CHOSEN = {
    "c": ["c-fragment-clamp"],
    "io": ["io-java-river"],
    "java": ["java-small-streak"],
    "python": ["python-small-rainfall", "python-tests-postage"],
}
"""Of plugins with many examples, each of which is slow to set up twice."""


def examples_of(plugin):
    prefixes = plugin.manifest.offered_prefixes
    for settings in sorted(EXAMPLES.glob("*/assignment.toml")):
        if settings.parent.name not in CHOSEN.get(plugin.manifest.name, [settings.parent.name]):
            continue
        steps = tomllib.loads(settings.read_text()).get("steps", [])
        if any(step["use"].partition(".")[0] in prefixes for step in steps):
            yield settings.parent


def graded(grader, example, files, plugins=()):
    """Grades the example's solution, with the changes of its first sample laid over it."""
    solution = example / "solution"
    sample = min((example / "samples").glob("*"), default=solution)
    upload = list(dict(read_path(solution) + read_path(sample)).items())
    assignment = read_assignment(files, plugins)
    result = grader.grade(assignment, read_upload(upload, assignment), replenish=False)
    assert result.status == "graded", result.message
    return result.model_dump(exclude={"plugins": True, "steps": {"__all__": {"use"}}})


def renamed(plugin):
    """Zipped with no change but in plugin.toml, and uploaded."""
    files = dict(package_files(plugin.folder))
    manifest = tomlkit.parse(files["plugin.toml"])
    manifest["name"] = f"my-{plugin.manifest.name}"
    if "prefixes" in manifest:
        manifest["prefixes"] = {prefix: f"my-{prefix}" for prefix in plugin.manifest.prefixes}
    files = unpack_plugin([("a.zip", zipped({**files, "plugin.toml": manifest.as_string()}))])
    return UploadedPlugin(check_plugin(files), files)


def test_every_built_in_has_an_example():
    assert all(any(examples_of(plugin)) for plugin in BUILT_IN.values())


@pytest.mark.parametrize(
    ("name", "example"),
    [(name, example.name) for name, plugin in BUILT_IN.items() for example in examples_of(plugin)],
)
def test_a_built_in_uploaded_under_another_name_gives_the_same_result(grader, name, example):
    files = unpack_assignment(read_path(EXAMPLES / example))
    settings = tomlkit.parse(files["assignment.toml"])
    for step in settings["steps"]:
        if step["use"] in BUILT_IN[name].steps:
            step["use"] = f"my-{step['use']}"
    changed = {**files, "assignment.toml": settings.as_string().encode()}
    uploaded = graded(grader, EXAMPLES / example, changed, [renamed(BUILT_IN[name])])
    assert uploaded == graded(grader, EXAMPLES / example, files)


class SocketChannel:
    def __init__(self, end):
        self.send, self.receive = end.sendall, end.makefile("rb").readline


def across_a_socket(plugin, action, use, options, host):
    ours, theirs = socket.socketpair()
    guest = [sys.executable, "-m", "gradeline_sdk.remote.guest", plugin.module]
    with subprocess.Popen(guest, stdin=theirs, stdout=theirs), ours:
        theirs.close()
        try:
            channel = SocketChannel(ours)
            channel.receive()
            request = Request(action=action, step=use, options=options)
            return serve(channel, request, Outcome, host, lambda target, method, values: values)
        finally:
            ours.shutdown(socket.SHUT_RDWR)


def test_java_gives_the_same_result_with_its_context_across_a_socket(grader, monkeypatch):
    example = EXAMPLES / "java-small-streak"
    files = unpack_assignment(read_path(example))
    direct = graded(grader, example, files)
    monkeypatch.setattr(InstalledPlugin, "perform", across_a_socket)
    assert graded(grader, example, files) == direct
    assert 0 < direct["score"] < direct["max_score"]
