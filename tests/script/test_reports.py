"""The readers of report formats."""

import json

import pytest
from gradeline_sdk import ReportFormat, UnreadableReport, read_report, reported_file

JUNIT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="outer">
  <testcase name="café"/>
  <testsuite name="inner">
    <testcase classname="C" name="b"><failure message="1 \x1b!= 2">at b</failure>
      <system-out>hello</system-out></testcase>
    <testcase name="c"><error/></testcase>
    <testcase name="d"><skipped/></testcase>
    <testcase name="e" status="notrun"/>
  </testsuite>
</testsuite></testsuites>"""
TAP = """TAP version 14
1..7
okay, this is the program talking
ok 1 - café \\# one
    ok 1 - a subtest
    1..1
not ok 2 - two
  ---
  wanted: 1
  ...
ok 3 # SKIP no network
not ok 4 four # TODO later
ok 2 - two
ok 6
Bail out! The rest is noise.
ok 7
"""
LCOV = """TN:
SF:/work/a.c
FN:1,3,used
FN:5,unused
FNDA:2,used
DA:1,2
DA:2,0
DA:3,0,checksum
BRDA:1,0,0,1
BRDA:1,0,1,-
end_of_record
SF:/work/a.c
DA:2,1
end_of_record
"""


def read(text, format, encoding="utf-8"):
    return read_report(text.encode(encoding), ReportFormat(format))


def test_junit():
    tests = read(JUNIT, "junit").tests
    assert [(test.group, test.name, test.status) for test in tests] == [
        ("outer", "café", "passed"),
        ("C", "b", "failed"),
        ("inner", "c", "error"),
        ("inner", "d", "skipped"),
        ("inner", "e", "skipped"),
    ]
    assert (tests[1].message, tests[1].output) == ("1 != 2\nat b", "hello")


def test_tap():
    tests = read(TAP, "tap").tests
    assert [(test.name, test.status) for test in tests] == [
        ("café # one", "passed"),
        ("two", "failed"),
        ("Test 3", "skipped"),
        ("four", "skipped"),
        ("Test 5", "error"),
        ("Test 6", "passed"),
        ("Test 7", "error"),
    ]
    assert tests[1].message == "wanted: 1"


def test_lcov_merges_a_files_records():
    (file,) = read(LCOV, "lcov").coverage
    assert file.lines == {1: "partly", 2: "covered", 3: "uncovered"}
    counters = {metric: (it.covered, it.total) for metric, it in file.counters.items()}
    assert counters == {"line": (2, 3), "branch": (1, 2), "method": (1, 2)}


def test_sarif():
    rule = {
        "id": "R1",
        "defaultConfiguration": {"level": "error"},
        "messageStrings": {"m": {"text": "Rename {0}."}},
    }
    place = {"artifactLocation": {"index": 0}, "region": {"startLine": 4}}
    results = [
        {
            "ruleIndex": 0,
            "message": {"id": "m", "arguments": ["x"]},
            "locations": [{"physicalLocation": place}],
        },
        {"ruleId": "R2", "message": {"text": "Anywhere."}},
        {"ruleId": "R3", "kind": "pass", "message": {"text": "Fine."}},
    ]
    run = {"tool": {"driver": {"rules": [rule]}}, "artifacts": [{"location": {"uri": "a.c"}}]}
    findings = read(json.dumps({"runs": [run | {"results": results}]}), "sarif").findings
    assert [(it.file, it.line, it.severity, it.rule, it.message) for it in findings] == [
        ("a.c", 4, "error", "R1", "Rename x."),
        ("", None, "warning", "R2", "Anywhere."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("text", "format"), [(JUNIT, "junit"), (TAP, "tap"), (LCOV, "lcov")])
def test_a_report_reads_the_same_however_it_was_saved(text, format, encoding):
    assert read(text.replace("\n", "\r\n"), format, encoding) == read(text, format)


@pytest.mark.parametrize("format", ReportFormat)
@pytest.mark.parametrize(
    "text",
    [
        "",
        "ok 1",
        "<html/>",
        '<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>',
        "SF:a\nDA:x",
        '{"runs": [7]}',
        '{"fraction": 2}',
        "{}",
        pytest.param("[" * 100_000, id="deep"),
        pytest.param("1..1\n" * 2_000_000, id="huge"),
    ],
)
def test_anything_else_is_unreadable(text, format):
    with pytest.raises(UnreadableReport):
        read(text, format)


@pytest.mark.parametrize("path", ["a b.c", "./a b.c", "/work/a b.c", "file:///work/a%20b.c"])
def test_a_tools_path_finds_the_file(path):
    assert reported_file(path, ["a b.c"]) == "a b.c"
    assert reported_file(path, ["lib/a b.c"]) is None
