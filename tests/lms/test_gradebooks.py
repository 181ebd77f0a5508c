"""A downloaded gradebook gets its grades, and no other byte changes."""

import codecs
import io

import pytest
from gradeline_lms import Author, Gradebook, Lms, UnreadableTable
from gradeline_lms.gradebooks import scaled
from openpyxl import Workbook, load_workbook

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 10 (70),Lab 1 (71),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,100.00,(read only)\r\n"
    '"Doe, Zoë",12,007,zdoe,"A\nand B",1.00,{},20.00\r\n'
    '"Doe, Zoë",13,008,zdoe2,A,,{},\r\n'
    '"Ex, Al",14,009,al,A,,EX,\r\n'
    '"Absent, Bo",15,010,bo,A,,55,\r\n'
    '"Student, Test",99,,x,A,,,\r\n'
)
SCORES = {
    Author("doezoë", "13"): 87.5,
    Author("doezoë", "12"): 0.0,
    Author("exal", "14"): 50.0,
    Author("gone", "16"): 1.0,
}


def fill(content, lms, scores, named=None, title="Lab 1"):
    gradebook = Gradebook(content if isinstance(content, bytes) else content.encode(), lms)
    return gradebook.fill(gradebook.column(title, named), scores, 100)


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("cp1252"),
        lambda text: text.encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.replace("\r\n", "\r").encode(),
        lambda text: f"Grades, autumn\n\n{text}\n,,,\n".encode(),
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        lambda text: text.replace(",", "\t").rstrip().encode(),
    ],
)
def test_canvas_however_it_was_saved(save):
    filled = fill(save(CANVAS.format("3", "")), Lms.CANVAS, SCORES)
    assert filled.content == save(CANVAS.format("0.00", "87.50"))
    assert [len(each) for each in filled.exceptions.values()] == [1, 1, 1]
    assert filled.exceptions["Only in the download"] == ["gone (16)"]


def test_a_workbook():
    book = Workbook()
    for row in (["Username", "Lab 1 [Total Pts: 100 Score] |1", "Sum"], ["al", None, "=B2*2"]):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    filled = fill(saved.getvalue(), Lms.BLACKBOARD, {Author("Al", "AL"): 7.25})
    assert list(load_workbook(io.BytesIO(filled.content)).active.values)[1] == ("al", 7.25, "=B2*2")


@pytest.mark.parametrize(
    ("lms", "text", "author", "cell"),
    [
        (
            Lms.MOODLE,
            "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)\n"
            "Participant 7,Jo Li,a@b.edu,{},20.00,-\nParticipant 77,Jo Li,c@b.edu,,20.00,-\n",
            Author("Jo Li", "7"),
            "17.50",
        ),
        (
            Lms.MOODLE,
            'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in7,Jo Li,{},"100,00"\n',
            Author("Jo Li", "7"),
            '"87,50"',
        ),
        (
            Lms.BLACKBOARD,
            "Last Name\tUsername\tLAB 1 [Total Pts: 1,000 Score] |66\nLi\tjli\t{}\n",
            Author("Jo Li", "jli"),
            "875.00",
        ),
        (
            Lms.BRIGHTSPACE,
            "OrgDefinedId,Lab 1 Points Grade,End-of-Line Indicator\n#0840,{},#\n",
            Author("Jo Li", "840"),
            "87.50",
        ),
        (
            Lms.BRIGHTSPACE,
            "OrgDefinedId,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>\n"
            "#840,Other,Person,\n#5,Li,Jo,{}\n",
            Author("Jo Li", "840"),
            "8.75",
        ),
        (
            Lms.GRADESCOPE,
            "Student,ID,SIS User ID,SIS Login ID,Lab 1 (3)\nOther,123,9,o,\nLi,4,123,jli,{}\n",
            Author("Jo Li", "00123"),
            "87.50",
        ),
    ],
)
def test_each_layout_in_its_own_points(lms, text, author, cell):
    assert fill(text.format(""), lms, {author: 87.5}).content.decode() == text.format(cell)


def test_a_short_row_grows_and_a_quoted_cell_stays_quoted():
    scores = {Author("", "a"): 1.0, Author("", "b"): 2.0, Author("", "c"): None}
    filled = fill('Username,X,Lab 1\na\n"b","",""\nc,,9\n', Lms.BLACKBOARD, scores)
    assert filled.content == b'Username,X,Lab 1\na,,1.00\n"b","","2.00"\nc,,9\n'


def test_a_shared_name_matches_nobody():
    text = "OrgDefinedId,Last Name,First Name,Lab 1 Points Grade\n#1,Li,Jo,\n#2,Li,Jo,\n"
    filled = fill(text, Lms.BRIGHTSPACE, {Author("Jo Li", "840"): 5.0})
    assert (filled.content.decode(), filled.count) == (text, 0)


def test_the_column_is_named_or_the_doubt_is():
    text = "Student,ID,Lab 1 (1),Lab 1 (2),Lab 1.1 (3)\nA,12,,,\n"
    scores = {Author("a", "12"): 5.0}
    assert fill(text, Lms.CANVAS, scores, "lab 1 (2)").content.endswith(b"A,12,,5.00,\n")
    with pytest.raises(UnreadableTable, match=r"Several columns fit Lab 1: Lab 1 \(1\); Lab 1 \(2"):
        fill(text, Lms.CANVAS, scores)
    with pytest.raises(UnreadableTable, match=r"No column is headed Lab 11.*Lab 1\.1"):
        fill(text, Lms.CANVAS, scores, title="Lab 11")
    with pytest.raises(UnreadableTable, match="grading worksheet"):
        fill(text, Lms.MOODLE, scores)


def test_full_width_brackets_hide_neither_the_column_nor_its_points():
    heading = "Lab 1 [Total Pts: 10 Score] |7".translate({it: it + 0xFEE0 for it in b"[]:|"})
    text, scores = f"Username,{heading}\nada,\n", {Author("a", "ada"): 50.0}
    assert fill(text, Lms.BLACKBOARD, scores).content.endswith(b"ada,5.00\n")


def test_the_points_row_is_found_in_any_language_or_order_and_never_guessed():
    text, scores = "Lab 1 (1),ID,Student\n{},,Mögliche Punkte\n,12,A\n", {Author("a", "12"): 50.0}
    assert fill(text.format("10.0"), Lms.CANVAS, scores).content.endswith(b"5.00,12,A\n")
    with pytest.raises(UnreadableTable, match=r"out of 1E\+01"):
        fill(text.format("1E+01"), Lms.CANVAS, scores)


def test_a_scaled_half_is_rounded_up():
    assert [scaled(score, 100, 50) for score in (33.33, 66.67, 0.01)] == [16.67, 33.34, 0.01]
