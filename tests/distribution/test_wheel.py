"""The wheel holds all that `grade` and `demo` need, away from the checkout."""

import json
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.support.server import GRADELINE, Running, environment

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the distribution alone, to put ahead of the checkout on the path."""
    target = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target, ROOT]
    subprocess.run(pip, check=True)
    return target


def test_no_generic_name_lands_in_site_packages(installed):
    assert all(it.name.startswith("gradeline") or it.name == "bin" for it in installed.iterdir())


def test_grade_works(installed, tmp_path):
    example = installed / "gradeline_server/demo/assignments/java-small-streak"
    done = subprocess.run(
        [GRADELINE, "grade", example, example / "solution", "--json", "--html", "reports"],
        env=environment() | {"PYTHONPATH": str(installed)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout)["score"] == 100, done.stderr
    assert "Streak" in next((tmp_path / "reports").iterdir()).read_text()


def test_demo_works(installed, tmp_path):
    arguments = ["demo", "--data", tmp_path / "data", "--port", 0, "--no-class"]
    with (
        Running(tmp_path, *arguments, prefix=["env", f"PYTHONPATH={installed}"]) as demo,
        urllib.request.urlopen(demo.url) as page,
    ):
        assert "Enter as student" in page.read().decode()
