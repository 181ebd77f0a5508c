"""Saving, comparing and restoring versions, with two people at work."""

import pytest
from gradeline_server.editor.merging import merged

from tests.web.editor_support import Editor, hidden
from tests.web.support import FOLDER, folder_zip, result, text_of


def test_a_stale_page_never_overwrites_a_file(world):
    editor = Editor(world)
    seen = editor.seen("statement.md")
    assert editor.write("statement.md", "first tab", seen)["stored"]
    assert editor.write("statement.md", "first tab", seen)["stored"], "a repeat is no clash"
    refused = editor.write("statement.md", "second tab", seen)
    assert (refused["stored"], editor.files()["statement.md"]) == (False, b"first tab")
    assert editor.write("statement.md", "second tab", refused["seen"])["stored"]


def test_only_what_was_reviewed_is_saved(world):
    editor = Editor(world)
    editor.write("statement.md", "reviewed")
    page = editor.review()
    editor.write("statement.md", "not reviewed")
    assert "changed after this page was shown" in editor.save(page)
    assert "The version is saved" in editor.save()


@pytest.mark.parametrize("side", ["mine", "theirs"])
def test_the_second_to_save_has_to_take_in_the_first(world, side):
    mine, theirs = Editor(world), Editor(world, person="admin")
    settings = FOLDER["assignment.toml"].decode()
    mine.write("assignment.toml", settings.replace('"Meter"', '"Clock"'))
    theirs.write("assignment.toml", settings + "# theirs\n")
    for editor, name in [(mine, "mine"), (theirs, "theirs")]:
        editor.write("statement.md", name)
        editor.upload((f"{name}.txt", b"1"))
    assert "Also being edited by The admin" in mine.browser.read(world.assignment_url)
    page = mine.review()
    theirs.save()
    assert "The admin saved version 2 after this draft began" in mine.save(page)
    assert "Choose whose statement.md" in mine.merge()
    assert "Save version 3" in mine.merge(**{"statement.md": side})
    mine.save()
    assert Editor(world).files() == FOLDER | {
        "assignment.toml": (settings.replace('"Meter"', '"Clock"') + "# theirs\n").encode(),
        "statement.md": side.encode(),
        "mine.txt": b"1",
        "theirs.txt": b"1",
    }


@pytest.mark.parametrize(
    ("mine", "theirs", "both"),
    [
        (b"A\nb\nc\n", b"a\nb\nC\n", b"A\nb\nC\n"),
        (b"b\nc\n", b"b\nc\nd\n", b"b\nc\nd\n"),
        (b"A\nb\nc\n", b"a\nB\nc\n", None),
        (b"a\nb\nc\nx\n", b"a\nb\nc\ny\n", None),
        (None, b"a\nb\nC\n", None),
    ],
)
def test_changes_merge_only_if_they_are_apart(mine, theirs, both):
    assert merged(b"a\nb\nc\n", mine, theirs) == both == merged(b"a\nb\nc\n", theirs, mine)


def test_versions_are_compared_and_restored_and_results_name_theirs(world):
    submission, first = world.hand_in("student", result()), world.assignment.current_version_id
    editor, versions = Editor(world), f"{world.assignment_url}/versions"
    editor.write("statement.md", "# Meter\n\nWrite a <clock>.")
    editor.save()
    browser, second = editor.browser, hidden(editor.browser.get(versions), "over")
    assert "-Write a **meter**. +Write a <clock>." in browser.read(f"/versions/{second}")
    assert "+Write a **meter**." in browser.read(f"/versions/{first}?since=2")
    assert "Graded with version 1" in browser.read(f"/submissions/{submission.id}")
    assert "Graded with" not in world.browser("student").read(f"/submissions/{submission.id}")

    restore = f"/versions/{first}/restore"
    for stale in (
        browser.submit(url, folder_zip() | {"over": first}) for url in (restore, versions)
    ):
        assert "Version 2 was saved in the meantime" in text_of(stale)
    assert "3 Current" in text_of(browser.submit(restore, {"over": second}))
    assert Editor(world).files() == FOLDER
