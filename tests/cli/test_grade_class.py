"""`gradeline grade --from-lms`, run as its user runs it."""

import json
import signal
import subprocess
import zipfile

from tests.cli.test_grade import GRADELINE, write
from tests.pipeline.support import zipped

SETTINGS = """\
title = "Doubling"
required_files = ["twice.py"]
[[steps]]
use = "python.compile"
[[steps]]
use = "io.tests"
points = 10
"""
GRADEBOOK = "Student,ID,Doubling (5)\nPoints Possible,,10\nA,1,{}\nA,2,{}\nB,3,\nC,4,{}\nD,9,\n"
RIGHT = "print(2 * int(input()))\n"


def test_a_class_is_graded_across_an_interruption(tmp_path):
    write(tmp_path / "hw/assignment.toml", SETTINGS)
    write(tmp_path / "hw/reference/big.in", "73421\n")
    write(tmp_path / "hw/reference/big.out", "146842\n")
    write(tmp_path / "grades.csv", GRADEBOOK.format("", "", ""))
    entries = {
        "a_1_11_twice-1.py": RIGHT,
        "a_2_12_twice.py": "print(0)\n",
        "b_3_13_work.zip": "not a zip",
        "c_LATE_4_14_work.zip": zipped({"hw/twice.py": f"import time\ntime.sleep(1)\n{RIGHT}"}),
        "stray.txt": "",
    }
    (tmp_path / "all.zip").write_bytes(zipped(entries))
    call = [GRADELINE, "grade", "hw", "--from-lms", "all.zip", "--gradebook", "grades.csv"]
    options = {"cwd": tmp_path, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

    wrong = subprocess.run([*call, "--column", "Doubting"], **options)
    assert wrong.returncode == 2 and "nearest are: Doubling" in wrong.stderr

    with subprocess.Popen([*call, "--json"], **options) as first:
        assert json.loads(first.stdout.readline())["score"] == 10
        first.send_signal(signal.SIGINT)
        assert "same command again" in first.communicate()[1]
    out = tmp_path / "all-graded"
    kept = {path: path.stat().st_mtime_ns for path in out.glob(".results/*.json")}
    assert kept and not (tmp_path / "grades-graded.csv").exists()

    second = subprocess.run([*call, "--json"], **options)
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    lines = [json.loads(line) for line in second.stdout.splitlines()]
    assert [(it["student"]["id"], it["status"], it["score"], it["late"]) for it in lines] == [
        ("1", "graded", 10, False),
        ("2", "graded", 0, False),
        ("3", "rejected", None, False),
        ("4", "graded", 10, True),
    ]
    assert second.returncode == 1
    assert (tmp_path / "grades-graded.csv").read_text() == GRADEBOOK.format(
        "10.00", "0.00", "10.00"
    )
    assert (out / "results.jsonl").read_text() == second.stdout
    for listing in (second.stderr, (out / "index.html").read_text()):
        assert all(each in listing for each in ("stray.txt", "D (9)", "B (3): no final score"))
    assert "146842" in (out / "a-2.html").read_text()
    feedback = zipfile.ZipFile(out / "feedback.zip")
    assert feedback.namelist() == list(entries)[:4]
    text = feedback.read("a_2_12_twice.py").decode()
    assert "print(0)" in text and "146842" not in text

    write(tmp_path / "hw/reference/big.out", "0\n")
    subprocess.run(call, **options)
    assert (tmp_path / "grades-graded.csv").read_text() == GRADEBOOK.format("0.00", "10.00", "0.00")


def test_a_download_feeds_similarity_and_partners_are_no_pair(tmp_path):
    code = "def total(items):\n    n = 0\n    for it in items:\n        n += it * 2\n    return n\n"
    people = "submission_{}:\n  :submitters:\n"
    person = "  - :name: {0}\n    :sid: {0}\n"
    metadata = "".join(
        [people.format(1), *map(person.format, "ab"), people.format(2), person.format("c")]
    )
    entries = {
        "submission_metadata.yml": metadata,
        "submission_1/t.py": code,
        "submission_2/t.py": code,
    }
    (tmp_path / "all.zip").write_bytes(zipped(entries))
    call = [GRADELINE, "similarity", "--from-lms", tmp_path / "all.zip", "--json", "--all"]
    lines = map(json.loads, subprocess.check_output(call).splitlines())
    assert sorted((it["a"], it["b"], it["similarity"]) for it in lines) == [
        ("a (a)", "c (c)", 1),
        ("b (b)", "c (c)", 1),
    ]
