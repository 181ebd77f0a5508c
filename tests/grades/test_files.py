"""Spreadsheets in which text stays text, and archives with safe names."""

import csv
import io
import zipfile
from datetime import UTC, datetime

from gradeline_server.grades.archives import Names, streamed_zip
from gradeline_server.grades.spreadsheets import as_csv, as_xlsx
from openpyxl import load_workbook

TEXTS = ["=1+1", " +cmd", "-2", "@SUM(A1)", "007", "1234567890123456", "3-4", "#N/A", 'Zoë "Z", B']


def test_a_workbook_keeps_text_and_numbers_apart():
    [row] = load_workbook(io.BytesIO(as_xlsx("Grades", [[*TEXTS, "a\x07", 12.5]]))).active.rows
    assert [each.value for each in row] == [*TEXTS, "a\ufffd", 12.5]
    assert [each.data_type for each in row] == ["s"] * (len(TEXTS) + 1) + ["n"]


def test_csv_holds_no_formula_of_a_user_and_loses_no_digit():
    [row] = csv.reader(io.StringIO(as_csv([[*TEXTS, 12.5, 0, None]]).decode("utf-8-sig")))
    assert row[:4] == ["'=1+1", "' +cmd", "'-2", "'@SUM(A1)"]
    assert row[4:] == ['="007"', '="1234567890123456"', '="3-4"', *TEXTS[-2:], "12.5", "0", ""]


def test_names_are_safe_and_distinct_on_any_disk():
    names = Names()
    people = ["..", "a/b", "a\\b", "CON", "Ann", "ann.", "é" * 300, "e\u0301" * 301, "x\u202e\n"]
    folders = [names.child("", name, at) for at, name in enumerate(people)]
    assert folders[:6] == ["/_", "/a_b", "/a_b (2)", "/_CON", "/Ann", "/ann (2)"]
    assert len(set(folders)) == len(people) and folders[-1] == "/x__"
    assert all(len(each.encode()) < 255 for each in folders)
    paths = ["src/A.java", "src/a.java", "SRC/B.java", "src", "../up"]
    placed = ["src/A.java", "src/a (2).java", "SRC (2)/B.java", "src (3)", "_/up"]
    assert [names.file("/Ann", each) for each in paths] == [f"/Ann/{each}" for each in placed]


def test_a_zip_is_sent_before_its_later_files_are_read():
    read = []

    def entries():
        for name in "ab":
            read.append(name)
            yield name, datetime(2027, 1, 2, tzinfo=UTC), name.encode() * 1000

    chunks = streamed_zip(entries())
    first = next(chunks)
    assert first and read == ["a"]
    assert zipfile.ZipFile(io.BytesIO(first + b"".join(chunks))).read("b") == b"b" * 1000
