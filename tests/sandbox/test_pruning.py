"""Stored folders and builds that nothing uses leave the cache."""

import os

import pytest
from gradeline_sandbox import Sandbox, folders, pruning
from gradeline_sandbox.cache import area
from gradeline_sdk import Budget, Command

from tests.sandbox.support import shell
from tests.support.waiting import wait_for


@pytest.fixture
def sandbox(tmp_path, monkeypatch):
    """With a cache of its own, but for the toolchains."""
    Sandbox().close()
    (tmp_path / "toolchains").symlink_to(area("toolchains"))
    monkeypatch.setenv("GRADELINE_CACHE", str(tmp_path))
    monkeypatch.setattr(pruning, "INTERVAL_SECONDS", -1)
    with Sandbox() as opened:
        yield opened


def left_after_a_store(sandbox):
    new = sandbox.store({"new": os.urandom(8)})
    return {place.name for place in area("folders").iterdir()} - {new.digest}


def test_an_unused_build_goes_and_is_made_again_but_a_mounted_folder_stays(sandbox, monkeypatch):
    def build():
        return sandbox.build(shell("echo built >out/file"), {}, Budget())

    built, mounted = build(), sandbox.store({"file": b"kept\n"})
    argv = ("sh", "-c", "read; cat /mnt/data/file")
    process = sandbox.start(Command(argv=argv, mounts={"data": mounted}), False)
    assert left_after_a_store(sandbox) == {built.digest, mounted.digest}

    monkeypatch.setattr(pruning, "KEPT_SECONDS", -1)
    wait_for(lambda: left_after_a_store(sandbox) == {mounted.digest})
    assert list(area("builds").iterdir()) == []
    process.send(b"\n")
    assert process.read_line() == b"kept\n"
    process.close()
    wait_for(lambda: not left_after_a_store(sandbox))
    assert build() == built
    assert folders.exists(built)


def test_a_large_cache_loses_what_was_used_longest_ago(sandbox, monkeypatch):
    first, second = (sandbox.store({name: bytes(1000)}) for name in "ab")
    monkeypatch.setattr(pruning, "MAX_BYTES", 1500)
    assert left_after_a_store(sandbox) == {first.digest, second.digest}

    def used_at(folder):
        return (area("folders") / folder.digest).stat().st_ctime

    wait_for(lambda: sandbox.store({"a": bytes(1000)}) and used_at(first) > used_at(second))
    monkeypatch.setattr(pruning, "SAFE_SECONDS", -1)
    assert left_after_a_store(sandbox) & {first.digest, second.digest} == {first.digest}
