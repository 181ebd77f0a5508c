"""Each LMS's bulk download becomes each student's latest files."""

import io

import pytest
from gradeline_lms import Lms, UnreadableDownload, feedback_file, read_download
from gradeline_pipeline import RejectedUpload, read_assignment

from tests.pipeline.support import zipped

UUID = "0b1e4a52-93c7-4d0e-8a11-5f2b7c9d3e60"
STEM = "Lab_1_{}_attempt_2026-09-{}-10-00-00"
METADATA = """\
submission_11:
  :submitters:
  - :name: Ana Díaz
    :sid: 00123
    :email: Ana@example.edu
  - :name: Ben Ito
    :sid:
    :email: ben@example.edu
  :created_at: 2026-09-02 10:00:00.000000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 1
submission_9:
  :submitters:
  - :name: Ben Ito
    :sid:
    :email: ben@example.edu
  :created_at: 2026-09-03 10:00:00.000000000 Z
"""


def download(files, required=None):
    toml = f'title = "T"\nrequired_files = {required}\nmanual_points = 1\n'
    toml += '[[steps]]\nuse = "java.compile"\n'
    assignment = None if required is None else read_assignment({"assignment.toml": toml.encode()})
    return read_download(io.BytesIO(zipped(files)), assignment)


def works(found):
    return {
        (work.author.name, work.author.id): {name: data.decode() for name, data in work.uploads()}
        for work in found.works
        if not work.problem
    }


@pytest.mark.parametrize("folder", ["", "submissions/", "Downloads/submissions (1)/"])
def test_canvas(folder):
    entries = {
        "doejane_12_501_Main-1.java": "a",
        "doejane_12_502_my_1_2_notes.txt": "b",
        "doejane_LATE_13_504_Main-2.java": "new",
        "doejane_LATE_13_99_Main.java": "old",
        f"de_la_peña_josé_14_505_Main-{UUID}.java": "c",
        "LATE_anon_aB3x9_506_Main.java": "d",
        "王伟_15_507_01_intro.java": "e",
        "smithal_16_text.html": "<p>",
        "notes.txt": "",
        "__MACOSX/._doejane_12_501_Main-1.java": "",
    }
    found = download({folder + name: data for name, data in entries.items()})
    assert found.lms is Lms.CANVAS
    assert works(found) == {
        ("doejane", "12"): {"Main.java": "a", "my_1_2_notes.txt": "b"},
        ("doejane", "13"): {"Main.java": "new"},
        ("de_la_peña_josé", "14"): {"Main.java": "c"},
        ("anon_aB3x9", "aB3x9"): {"Main.java": "d"},
        ("王伟", "15"): {"01_intro.java": "e"},
    }
    assert {work.author.id for work in found.works if work.late} == {"13", "aB3x9"}
    assert [work.author.id for work in found.works if "typed" in work.problem] == ["16"]
    left_out = {each.entry.removeprefix(folder) for each in found.left_out}
    assert left_out == {"notes.txt", "smithal_16_text.html", "doejane_LATE_13_99_Main.java"}


@pytest.mark.parametrize(
    ("sent", "required", "restored"),
    [
        (["Lab-1.java"], ["Lab-1.java"], ["Lab-1.java"]),
        (["Lab-1-3.java"], ["Lab-1.java"], ["Lab-1.java"]),
        (["Main-1-2.java"], ["Main.java"], ["Main.java"]),
        (["Helper-7.java", "input-1.txt"], [], ["Helper.java", "input-1.txt"]),
        (["Part-1.java", "Part-2.java"], [], ["Part-1.java", "Part-2.java"]),
        (["a.tar.gz", "a-1.tar.gz"], [], ["a.tar.gz"]),
    ],
)
def test_only_canvas_own_marks_are_taken_off(sent, required, restored):
    found = download({f"doe_1_{n}_{name}": "x" for n, name in enumerate(sent)}, required)
    assert list(works(found)["doe", "1"]) == restored


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(joint):
    found = download(
        {
            f"Jo Li_7_assignsubmission_file{joint}a_1_2_b.py": "a",
            f"Jo Li_7_assignsubmission_file{joint}test_a.py": "t",
            f"Jo Li_8_assignsubmission_file{joint}a.py": "b",
            f"Jo Li_8_assignsubmission_onlinetext{joint}onlinetext.html": "hi",
        }
    )
    assert found.lms is Lms.MOODLE
    assert works(found) == {
        ("Jo Li", "7"): {"a_1_2_b.py": "a", "test_a.py": "t"},
        ("Jo Li", "8"): {"a.py": "b"},
    }
    assert len(found.left_out) == 1


def test_blackboard_prefers_its_receipts():
    old, new, bare = STEM.format("j_doe", "01"), STEM.format("j_doe", "02"), STEM.format("al_b", 11)
    receipt = (
        "Name: Jane (JJ) Doe (j_doe)\r\nAssignment: Lab 1\r\n\r\nFiles:\r\n"
        f"\tOriginal filename: my file.py\r\n\tFilename: {new}_my20file.py\r\n"
    )
    found = download(
        {
            f"{new}.txt": receipt,
            f"{new}_my20file.py": "new",
            f"{old}_gone.py": "old",
            f"{bare}_notes.txt": "n",
        }
    )
    assert found.lms is Lms.BLACKBOARD
    assert works(found) == {
        ("Jane (JJ) Doe", "j_doe"): {"my file.py": "new"},
        ("al_b", "al_b"): {"notes.txt": "n"},
    }
    assert [(it.entry, it.reason) for it in found.left_out] == [
        (f"{old}_gone.py", "There is a later attempt.")
    ]


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Sep 12, 2015 11_55 AM", "Sep 12, 2015 6:31 PM"),
        ("Sep 12, 2015 1205 AM", "Sep 12, 2015 926 AM"),
        ("Sep 30, 2015 926 PM", "Oct 1, 2015 1000\u202fAM"),
        ("9 September 2015 2359", "10 September 2015 0001"),
    ],
)
def test_brightspace_takes_the_later_time(joint, earlier, later):
    stem = "840137-90210 - Jane Doe - Smith - "
    entries = {f"{stem}{later}{joint}a - b.py": "new", f"{stem}{earlier}{joint}c.py": "old"}
    found = download(entries | {"index.html": ""})
    assert found.lms is Lms.BRIGHTSPACE
    assert works(found) == {("Jane Doe - Smith", "840137"): {"a - b.py": "new"}}
    assert len(found.left_out) == 1


def test_attempts_whose_order_is_unclear_are_not_guessed():
    days = {"1-2 - Al - 01.02.2026 1000/a.py": "", "1-2 - Al - 02.01.2026 1000/a.py": ""}
    found = download(days | {"3-2 - Bo - 3 mei 2026 1000/a.py": "b"})
    assert works(found) == {("Bo", "3"): {"a.py": "b"}}
    with pytest.raises(RejectedUpload, match="latest can't be told"):
        found.works[0].uploads()


def test_gradescope_gives_each_partner_their_latest():
    found = download(
        {
            "assignment_5_export/submission_metadata.yml": METADATA,
            "assignment_5_export/submission_11/src/t_1_2_a.py": "pair",
            "assignment_5_export/submission_9/a.py": "alone",
            "assignment_5_export/submission_3/a.py": "nobody's",
        }
    )
    assert found.lms is Lms.GRADESCOPE
    assert works(found) == {
        ("Ana Díaz", "00123"): {"src/t_1_2_a.py": "pair"},
        ("Ben Ito", "ben@example.edu"): {"a.py": "alone"},
        ("submission_3", "submission_3"): {"a.py": "nobody's"},
    }


def test_a_damaged_or_escaping_entry_is_its_students_alone():
    files = {"a_1_1_A.java": "damage me " * 50, "b_2_2_A.java": "b", "c_3_3_../../A.java": "c"}
    content = bytearray(zipped(files))
    content[45:49] = b"\xff" * 4
    damaged, whole, escaping = read_download(io.BytesIO(content)).works
    assert whole.uploads() == [("A.java", b"b")]
    for work, cause in ((damaged, "damaged"), (escaping, "outside")):
        with pytest.raises(RejectedUpload, match=cause):
            work.uploads()


def test_an_unpacked_download_is_read_too(tmp_path):
    (tmp_path / "doe_1_2_A-1.java").write_text("a")
    assert works(read_download(tmp_path)) == {("doe", "1"): {"A.java": "a"}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"text", "not a zip"), (zipped({}), "empty"), (zipped({"A.java": ""}), "first entry is A")],
    ids=["text", "empty", "one submission"],
)
def test_what_is_no_download_says_so(content, cause):
    with pytest.raises(UnreadableDownload, match=cause):
        read_download(io.BytesIO(content))


@pytest.mark.parametrize(
    ("entries", "name", "start"),
    [
        (["doe_1_2_r.pdf", "doe_1_3_A-1.java"], "doe_1_3_A-1.java", b"text"),
        (["doe_1_2_all.zip"], "doe_1_2_all.zip", b"PK"),
        (["A_5_assignsubmission_file/a.py"], "A_5_assignsubmission_file_/feedback.html", b"html"),
        (["1-2 - A - May 1, 2026 900 AM/a"], "1-2 - A - May 1, 2026 900 AM/feedback.html", b"html"),
        (["L_al_attempt_2026-09-01-10-00-00_a.py"], "al_al.html", b"html"),
    ],
)
def test_feedback_is_named_as_the_lms_takes_it_back(entries, name, start):
    found = download(dict.fromkeys(entries, "x"))
    [work] = found.works
    file = feedback_file(found.lms, work.author, work.reply_paths, lambda: "html", lambda: "text")
    assert (file[0], file[1][: len(start)]) == (name, start)
