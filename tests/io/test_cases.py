"""Case files as people save them, and cases that can't be graded."""

import codecs

import pytest
from gradeline_plugins.io.cases import read_cases
from gradeline_plugins.io.options import IoOptions
from gradeline_sdk import GraderError

from tests.java.support import encoded

TEXT = "Zoë paid 3 € at the café, and René paid 4 € for a crème brûlée\n7\n"
PAIR = {"a.in": "1", "a.out": "2"}


def read(files, **options):
    return read_cases(encoded(files), IoOptions.model_validate(options)).all


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r").encode("cp1252"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(saved):
    parts = ("a.in", "a.out", "a.files/x.txt", "a.expected/y.txt")
    (case,) = read(dict.fromkeys(parts, saved))
    found = {case.input, case.output, case.files["x.txt"], case.expected_files["y.txt"]}
    assert found == {TEXT.encode()}


@pytest.mark.parametrize(
    "text", ["", "é\n", "5 €\n", "ñ", "日本\n", "\x1b[31mred\x1b[0m\n", "+AGE-"]
)
def test_short_utf8_stays_as_it_is(text):
    assert read({"a.in": text, "a.out": text})[0].output == text.encode()


def test_binary_files_stay_as_they_are():
    picture = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    assert read({**PAIR, "a.files/p.png": picture})[0].files == {"p.png": picture}
    assert read({"a.in": b"\xe9\r\n", "a.out": ""}, binary=True)[0].input == b"\xe9\r\n"


def test_names_pair_up_in_any_case_and_run_in_natural_order():
    names = ["T10.IN", "t10.Out.txt", "t2.in.txt", "t2.ans", "more/t1.out", "notes.txt", "z.out"]
    found = read(dict.fromkeys(names, "1"), cases={"Z": {"visibility": "visible"}})
    assert [case.name for case in found] == ["z", "more/t1", "t2", "T10"]


def test_arguments_are_split_as_a_shell_does():
    (case,) = read({**PAIR, "a.args": "-n 3 “two words” '' $HOME\r\n".encode("utf-16")})
    assert case.arguments == ("-n", "3", "two words", "", "$HOME")


def test_a_cases_own_settings_win_over_patterns_and_the_steps():
    tables = {"a": {"weight": 3}, "*": {"weight": 2, "hint": "Hm"}, "b": {"output": "x"}}
    first, second = read(PAIR, compare="tokens", cases=tables)
    assert (first.weight, first.hint, first.compare) == (3, "Hm", "tokens")
    assert (second.weight, second.input, second.output) == (2, b"", b"x")


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"readme.txt": "hi"}, {}, "No case was found in reference/"),
        ({**PAIR, "b.in": "1"}, {}, "reference/b.out is missing"),
        (PAIR, {"output_files": ["x.txt"]}, "reference/a.expected/x.txt is missing"),
        ({**PAIR, "A.ans": "3"}, {}, "A.ans and a.out are the same part"),
        ({**PAIR, "a.args": "it's"}, {}, "a.args can't be read"),
        (PAIR, {"cases": {"aa": {"weight": 2}}}, "No case fits 'aa'.*Did you mean 'a'"),
        (PAIR, {"cases": {"a": {"weight": 0}}}, "weight 0"),
        (PAIR, {"cases": {"a": {"output": "3"}}}, "both `output` and a .out file"),
        ({"a.out": "[1"}, {"compare": "pattern"}, "The case a: The pattern"),
        ({f"{n}.out": "" for n in range(2001)}, {}, "The most is 2000"),
    ],
)
def test_a_case_that_cannot_be_graded_is_named(files, options, message):
    with pytest.raises(GraderError, match=message):
        read(files, **options)
