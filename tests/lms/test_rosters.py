import io
import zipfile

import pytest
from gradeline_lms import UnreadableTable, read_roster
from openpyxl import Workbook

CLEAN = (
    "Student ID,Last Name,First Name,Email,Section\n"
    "0012345,Müller,José,jm@example.edu,Lab 1\n"
    "0098765,O'Neil,Renée,zo@example.edu,Lab 2\n"
)
PEOPLE = [
    ("", "jm@example.edu", "0012345", "José Müller", ("Lab 1",)),
    ("", "zo@example.edu", "0098765", "Renée O'Neil", ("Lab 2",)),
]


def people(content):
    students = read_roster(content).students
    return [(it.username, it.email, it.student_id, it.name, it.sections) for it in students]


def workbook(*sheets):
    book, content = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = "0000000"
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Class list, Fall, 2030\nSection,Lab 1\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
        CLEAN.replace(",", " , ").replace("Email", "E-MAIL_ADDRESS").replace("jm@", "JM@"),
        CLEAN.replace("0012345", '="0012345"').replace("0098765", "'0098765"),
        CLEAN.replace("0098765", CLEAN.splitlines()[0] + "\n0098765"),
    ],
)
def test_every_way_of_saving_gives_the_same_people(content):
    assert people(content) == PEOPLE


def test_a_workbook_keeps_the_zeros_that_it_shows():
    rows = [line.split(",") for line in CLEAN.splitlines()]
    rows[1][0] = 12345
    assert people(workbook([["Read me"]], [["Class list"], [], *rows])) == PEOPLE
    with pytest.raises(UnreadableTable, match="several sheets"):
        read_roster(workbook(rows, rows))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71)\n,,,,,Manual Posting\n"
            "    Points Possible,,,,,10\n"
            '"Doe, Jane",55,007,JDoe,Data and Logic 1 and Lab 3,9\n"Student, Test",56,,4f2a,Lab 3,',
            ("jdoe", "", "007", "Jane Doe", ("Data and Logic 1", "Lab 3")),
        ),
        (
            'Student,ID,SIS Login ID,Section\n"Doe, Jane",55,jdoe,"Lab A, Lab B, and Lab C"',
            ("jdoe", "", "", "Jane Doe", ("Lab A", "Lab B", "Lab C")),
        ),
        (
            '"First name","Last name","ID number","Email address",Groups\n'
            'Jane,Doe,07,j@x.edu,"A, B"',
            ("", "j@x.edu", "07", "Jane Doe", ("A", "B")),
        ),
        (
            "Vorname;Name;Matrikelnummer;E-Mail-Adresse\nJane;Doe;07;j@x.edu",
            ("", "j@x.edu", "07", "Jane Doe", None),
        ),
        (
            '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Availability"\t"Q |66"\n'
            '"Doe"\t"Jane"\t"jdoe"\t"007"\t"Yes"\t""\n"Roe"\t"R"\t"rroe"\t"008"\t"No"\t""',
            ("jdoe", "", "007", "Jane Doe", None),
        ),
        (
            "OrgDefinedId,Username,End-of-Line Indicator\n#007,#jdoe,#",
            ("jdoe", "", "007", "", None),
        ),
        ("Jane Doe <J@x.edu>;", ("", "j@x.edu", "", "Jane Doe", None)),
        ('"Doe, Jane" <j@cs.x.edu>', ("", "j@cs.x.edu", "", "Jane Doe", None)),
        ("```\njdoe\n```", ("jdoe", "", "", "", None)),
        ("jdoe\n", ("jdoe", "", "", "", None)),
    ],
)
def test_exports(content, expected):
    assert people(content) == [expected]


def test_a_bare_list_has_no_heading():
    assert [each[0] for each in people("ann\nstudent\nbo")] == ["ann", "student", "bo"]


def test_rows_that_are_left_out_say_why():
    roster = read_roster(
        "Name,ID,Email,Role,Status\nA,1,a@x.edu,Student,Enrolled\nB,2,b@x.edu,Teacher,\n"
        "C,3,c@x.edu,,Withdrawn\nD,1.23E+11,d@x.edu\nE,5,e at x\n"
        "Doe, F,6,f@x.edu,Student,Enrolled\n"
        "Total: 6"
    )
    assert [each.name for each in roster.students] == ["A"]
    causes = ["Teacher", "Withdrawn", "rounded", "not an email", "more cells", "no username"]
    for row, (skipped, cause) in enumerate(zip(roster.skipped, causes, strict=True), 3):
        assert skipped.row == row
        assert cause in skipped.reason


def bomb():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51_000_000))
    return content.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "no students"),
        (lambda: "Name,Grade\nJane,A", "No column is headed"),
        (lambda: "Jane,Doe,jdoe", "Row 1 can't be read alone"),
        (lambda: CLEAN.replace("Müller", '"Müller'), "Row 2 opens a quotation mark"),
        (lambda: b"PK\x03\x04 cut short", "not a whole .xlsx"),
        (lambda: b"\xd0\xcf\x11\xe0", "old .xls"),
        (lambda: b"<html><table>", "web page"),
        (lambda: "a\n" * 20_001, "more than 20,000 rows"),
        (lambda: bytes(5_000_001), "larger than 5 MB"),
        (bomb, "too large"),
    ],
)
def test_an_unreadable_file_names_the_cause(make, cause):
    with pytest.raises(UnreadableTable, match=cause):
        read_roster(make())
