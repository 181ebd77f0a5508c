"""`gradeline similarity`."""

import json

import pytest
from click.testing import CliRunner
from gradeline_cli.main import main
from gradeline_server.web.transfers import zipped

from tests.similarity.support import java, methods, renamed

STARTER = methods(0)


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def source(*bodies):
    return java(STARTER, *bodies)["Meter.java"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own = methods(1).replace("return", "/* </code><script> */ return")
    files = {
        "class/ana/src/Meter.java": source(own),
        "class/ana/venv/site.py": b"print(1)",
        "class/<b>en.zip": zipped({"hw/Meter.java": source(renamed(own))}),
        "class/cy.java": source(own),
        "class/di/Meter.java": source(methods(2)),
        "class/broken.zip": b"PK\3\4 cut off",
        "class/.DS_Store": b"\0",
        "hw/assignment.toml": b"",
        "hw/starter/Meter.java": source(),
        "hw/solution/Meter.java": source(own),
        "old/eve.java": source(methods(2)),
        "old/fay.java": source(methods(2)),
    }
    write(tmp_path, files)
    (tmp_path / "class/empty").mkdir()
    return tmp_path


def run(*arguments, status=0):
    done = CliRunner().invoke(main, ["similarity", *arguments], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def pairs(*arguments):
    lines = map(json.loads, run(*arguments, "--json").stdout.splitlines())
    return {(line.pop("a"), line.pop("b")): line.pop("similarity") for line in lines}


def test_folders_archives_and_files_are_compared_despite_a_bad_one():
    copies = {("<b>en.zip", "ana"): 1, ("<b>en.zip", "cy.java"): 1, ("ana", "cy.java"): 1}
    assert pairs("class", "--base", "hw") == pairs("class", "--base", "hw/starter") == copies
    everything = pairs("class", "--base", "hw", "--all")
    assert len(everything) == 10
    assert [*everything.values()] == sorted(everything.values(), reverse=True)
    assert everything["di", "empty"] == 0


def test_earlier_work_is_compared_only_with_this_terms():
    found = pairs("class", "--base", "hw", "--earlier", "old", "--all")
    assert found["di", "old/eve.java"] == 1
    assert ("old/eve.java", "old/fay.java") not in found


def test_the_readable_output_and_the_report(folder):
    for _ in range(2):
        done = run("class", "--base", "hw", "--html", "class/report")
        assert "Compared 5 submissions" in done.stdout
    assert "100%  <b>en.zip  ana" in done.stdout
    assert "1  <b>en.zip, ana, cy.java" in done.stdout
    assert "broken.zip: Left out." in done.stderr
    pages = {path.name: path.read_text() for path in (folder / "class/report").iterdir()}
    assert len(pages) == 4
    assert all(f'href="{name}"' in pages["index.html"] for name in pages.keys() - {"index.html"})
    assert not any("<script>" in page or "<b>en" in page for page in pages.values())
    assert "my_work" in pages["b-en.zip-and-ana.html"]


def test_wrong_calls(folder):
    assert "takes two submissions" in run("class/di", status=2).stderr
    assert "--base" in run("class", "--base", "class/broken.zip", status=2).stderr
    write(folder, {"site/index.html": b"mine"})
    assert "overwritten" in run("class", "--html", "site", status=2).stderr
