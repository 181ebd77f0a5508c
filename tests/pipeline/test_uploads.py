"""Uploads as students make them."""

import gzip
import stat
import struct
import tarfile
import zipfile
from dataclasses import replace

import pytest
from gradeline_pipeline import MAX_FILES, MAX_UPLOAD_BYTES, RejectedUpload, read_path
from gradeline_pipeline.plugins.installed import InstalledPlugin
from gradeline_pipeline.uploads.expected import Expected
from gradeline_pipeline.uploads.submission import read_submission
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pipeline.support import encoded, tarred, zipped

CODE, TEST, OLD = b"class Meter {}\n", b"class MeterTest {}\n", b"class Meter { int old; }\n"
BOTH = {"Meter.java": CODE, "MeterTest.java": TEST}
ANY_JAVA = Expected(**dict(InstalledPlugin("gradeline_plugins.java").manifest.files))
METER = replace(ANY_JAVA, required=("Meter.java",))
LIBRARY = zipped({"org/Lib.class": "\0", "org/Lib.java": "class Lib {}"})
DOCUMENT = zipped({"word/document.xml": "<w/>"})
DATA = zipped({"points.csv": "1,2"})
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def inside(folder, files=BOTH):
    return {folder + path: content for path, content in files.items()}


def read(uploads, expected=METER):
    return read_submission(list(encoded(uploads).items()), expected)


def read_zip(files, expected=METER):
    return read({"hw.zip": zipped(files)}, expected)


def rejection(uploads, expected=METER):
    with pytest.raises(RejectedUpload) as caught:
        read(uploads, expected)
    return str(caught.value)


def patched(archive, offset, value):
    """Changes a field in the listing of a zip's last file."""
    at = archive.rindex(b"PK\1\2") + offset
    return archive[:at] + value + archive[at + len(value) :]


SAME_AS_CLEAN = {
    "loose files": BOTH,
    "zip": {"hw.zip": zipped(BOTH)},
    "capital suffix": {"HW.ZIP": zipped(BOTH)},
    "no suffix": {"download": zipped(BOTH)},
    "jar": {"hw.jar": zipped({**BOTH, "Meter.class": "x", "META-INF/MANIFEST.MF": "x"})},
    "tar": {"hw.tar": tarred(inside("./"), "")},
    "tar.gz": {"hw.tar.gz": tarred(BOTH)},
    "tar.bz2": {"hw.tar.bz2": tarred(BOTH, "bz2")},
    "tar.xz": {"hw.tar.xz": tarred(BOTH, "xz")},
    "tar with long names": {"hw.tgz": tarred(inside("é" * 100 + "/"))},
    "tar called zip": {"hw.zip": tarred(BOTH)},
    "one gzipped file": {"Meter.java.gz": gzip.compress(CODE), "MeterTest.java": TEST},
    "enclosing folders": {"hw.zip": zipped(inside("My Homework (final)/hw/"))},
    "backslashes": {"hw.zip": zipped({"hw\\": "", **inside("hw\\a\\")})},
    "zip in a zip": {"a.zip": zipped({"x/b.zip": zipped(inside("hw/"))})},
    "three archives deep": {"a.zip": zipped({"b.tgz": tarred({"c.jar": zipped(BOTH)})})},
    "tests zipped apart": {"Meter.java": CODE, "tests.zip": zipped({"MeterTest.java": TEST})},
    "a zip and its own files": {**BOTH, "hw.zip": zipped(BOTH)},
    "macOS": {
        "hw.zip": zipped(
            {**inside("hw/"), "__MACOSX/hw/._Meter.java": "x", ".DS_Store": "x", "hw/Icon\r": ""}
        )
    },
    "Windows": {
        "hw.zip": zipped({**BOTH, "THUMBS.DB": "x", "desktop.ini": "x", "~$notes.docx": "x"})
    },
    "editors and git": {
        "hw.zip": zipped(
            {**BOTH, ".git/x/Meter.java": OLD, ".history/Meter.java": OLD, "Meter.java~": OLD}
        )
    },
    "another letter case": {"meter.JAVA": CODE, "MeterTest.java": TEST},
    "identical copy": {"hw.zip": zipped({**BOTH, "old/Meter.java": CODE})},
    "copy with CRLF": {"hw.zip": zipped({**BOTH, "old/Meter.java": CODE.replace(b"\n", b"\r\n")})},
    "copied project": {"hw.zip": zipped({**inside("hw/"), **inside("hw - Copy/")})},
}


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_packing_does_not_matter(kind):
    uploads = SAME_AS_CLEAN[kind]
    assert {path: data for path, data in read(uploads).items() if path != "hw.zip"} == BOTH


@pytest.mark.parametrize("expected", [METER, ANY_JAVA])
@pytest.mark.parametrize(
    "extra",
    [
        {"lib/lib.jar": LIBRARY},
        {"lib.jar": LIBRARY},
        {"report.docx": DOCUMENT},
        {"data/points.zip": DATA},
        {"backup.zip": zipped({"Meter.java": OLD, "Extra.java": "class Extra {}"})},
        {"old/broken.zip": b"PK\3\4 cut short"},
    ],
    ids=lambda extra: next(iter(extra)),
)
def test_other_archives_stay_shut(extra, expected):
    files = {**BOTH, **extra}
    assert read_zip(files, expected) == files
    assert read(files, expected) == files


def test_a_zipped_project_is_opened_but_not_the_library_or_data_beside_it():
    beside = {"lib.jar": LIBRARY, "data.zip": DATA, "report.docx": DOCUMENT}
    assert read_zip({"project.zip": zipped(inside("hw/")), **beside}) == {**BOTH, **beside}


def test_several_archives_keep_their_files_apart():
    uploads = {
        "code.zip": zipped({"Meter.java": CODE, "notes.txt": "a"}),
        "tests.zip": zipped({"MeterTest.java": TEST, "notes.txt": "b"}),
    }
    assert set(read(uploads)) == {
        *("code/Meter.java", "code/notes.txt", "tests/MeterTest.java", "tests/notes.txt")
    }


@pytest.mark.parametrize(
    ("project", "generated"),
    [
        (inside("src/"), {".classpath": "x", "bin/Meter.class": "x", "src/module-info.java": "x"}),
        (inside("src/"), {"hw.iml": "x", ".idea/misc.xml": "x", "out/production/hw/in.txt": "x"}),
        ({**inside("src/main/java/hw/"), "pom.xml": b"x"}, {"target/classes/Meter.java": OLD}),
    ],
    ids=["Eclipse", "IntelliJ", "Maven"],
)
def test_the_root_is_the_projects_even_with_files_outside_it(project, generated):
    project = {**project, "input.txt": b"1"}
    upload = {**inside("all/hw/", {**project, **generated}), "all/cover.pdf": b"%PDF"}
    assert read_zip(upload) == {**project, "cover.pdf": b"%PDF"}


def test_a_file_outside_the_project_never_replaces_one_inside():
    files = read_zip({**inside("hw/src/"), "hw/in.txt": "real", "in.txt": "other"})
    assert (files["in.txt"], files["outside-project/in.txt"]) == (b"real", b"other")


@pytest.mark.parametrize("path", ["hw/PKG/a.py", "pkg/a.py", "A.py"])
def test_a_required_folder_is_kept_or_restored(path):
    assert read_zip({path: "x"}, Expected(required=("pkg/a.py",))) == {"pkg/a.py": b"x"}


def test_a_folder_that_provided_files_share_is_kept():
    expected = Expected(sources=("*.py",), provided={"pkg/given.py": b"1"})
    assert read_zip({"hw/pkg/a.py": "x"}, expected) == {"pkg/a.py": b"x"}


def test_a_required_archive_stays_shut():
    assert read({"data.zip": DATA}, Expected(required=("data.zip",))) == {"data.zip": DATA}


def test_with_no_sources_expected_anything_is_collected():
    assert read_zip({"hw/essay.docx": DOCUMENT}, Expected()) == {"essay.docx": DOCUMENT}
    both = read({"essay.docx": DOCUMENT, "data.zip": DATA}, Expected())
    assert both == {"essay.docx": DOCUMENT, "points.csv": b"1,2"}


@pytest.mark.parametrize(
    "spelled", ["Jos\x82X".encode("latin-1"), "José".encode()], ids=["Windows", "macOS"]
)
def test_names_without_the_utf8_flag(spelled):
    archive = zipped({**BOTH, "AAAAA.txt": "x"}).replace(b"AAAAA", spelled)
    assert any(path.startswith("José") for path in read({"hw.zip": archive}))


def test_decomposed_accents_match_a_required_name():
    assert read({"Cafe\u0301.txt": "x"}, Expected(required=("Café.txt",))) == {"Café.txt": b"x"}


def link_in_zip(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({**BOTH, info: "elsewhere"})


def special_in_tar(kind):
    info = tarfile.TarInfo("odd")
    info.type, info.linkname = kind, "Meter.java"
    return tarred(BOTH, extra=[info])


def tar_with_header(**fields):
    info = tarfile.TarInfo("odd")
    info.pax_headers = fields
    return tarred(BOTH, extra=[info])


def nested(times):
    return zipped(BOTH if times == 1 else {"again.zip": nested(times - 1)})


REJECTED_ZIPS = {
    "0 bytes": b"",
    "no files in it": zipped({"hw/": "", ".DS_Store": "x"}),
    "damaged, or was cut short": zipped(BOTH)[:100],
    "is damaged": patched(zipped(BOTH), 16, b"\0\0\0\0"),
    "cut short": tarred(BOTH)[:-30],
    "was cut short": tarred(BOTH, "")[:1100],
    "hw.zip is damaged": tar_with_header(comment="1" * 1_000_000),
    "more than 30,000": tar_with_header(comment="x" * 8_000_000),
    "renaming a file doesn't": CODE,
    "tests.zip is damaged": zipped({"code.zip": zipped(BOTH), "tests.zip": b"PK\3\4"}),
    "a RAR archive": b"Rar!\x1a\x07\x01\x00",
    "a 7-Zip archive": b"7z\xbc\xaf\x27\x1c\0\4",
    "password": patched(zipped(BOTH), 8, b"\1"),
    "unusual way": zipped(BOTH, zipfile.ZIP_BZIP2),
    "../../x leads outside": zipped({**BOTH, "../../x": "x"}),
    "a\\..\\..\\x leads outside": zipped({**BOTH, "a\\..\\..\\x": "x"}),
    "/tmp/x leads outside": tarred({**BOTH, "/tmp/x": "x"}),
    "C:\\x leads outside": zipped({**BOTH, "C:\\x": "x"}),
    "../y leads outside": zipped({"in.zip": zipped({**BOTH, "../y": "x"})}),
    "notes is a link": link_in_zip("notes"),
    "odd is a link": special_in_tar(tarfile.SYMTYPE),
    "is a link or": special_in_tar(tarfile.LNKTYPE),
    "a special file": special_in_tar(tarfile.FIFOTYPE),
    "two different files named a/b": zipped({**BOTH, "a/b": "1", "a\\b": "2"}),
    "a is both a file and a folder": zipped({**BOTH, "a": "1", "a/b": "2"}),
    "invisible characters": zipped({**BOTH, "a\x1b[2Jb": "1"}),
    "too long a name": zipped({**BOTH, "é" * 130: "1"}),
    "30 folders deep": zipped({**BOTH, "a/" * 31 + "b": "1"}),
    "too deep": nested(4),
    "more than 2,000 files": zipped({f"{n}": "" for n in range(MAX_FILES + 1)}),
    "more than 30,000 files and folders": zipped(BOTH) + b"PK\1\2" * 30_001,
    "limit of 100 MB": patched(zipped(BOTH), 24, struct.pack("<I", 100_000_001)),
    "Meter.java and old/Meter.java": zipped({**inside("hw/"), "hw/old/Meter.java": OLD}),
    "Meter.java and meter.java": zipped({**BOTH, "meter.java": OLD}),
    "It has Meter (1).java. If": zipped({"Meter (1).java": CODE, "MeterTest.java": TEST}),
    "It has Meter.java.txt. If": zipped({"Meter.java.txt": CODE, "MeterTest.java": TEST}),
    "It has Metre.java. If": zipped({"Metre.java": CODE}),
    "It has Copy of Meter.java. If": zipped({"Copy of Meter.java": CODE}),
    "It has MeterTest.java. Add Meter.java": zipped({"MeterTest.java": TEST}),
    "Meter.class, which your tools made": zipped({"bin/Meter.class": "x"}),
    "folder of generated files": zipped({"target/classes/Meter.java": CODE, "A.java": "x"}),
    "nothing in Meter.java": zipped({"Meter.java": ""}),
}


@pytest.mark.parametrize("cause", REJECTED_ZIPS)
def test_an_unusable_upload_is_refused_with_its_cause(cause):
    assert cause in rejection({"hw.zip": REJECTED_ZIPS[cause]})


def test_a_broken_archive_is_not_passed_over_if_the_student_chose_it():
    assert "tests.rar is a RAR" in rejection({"Meter.java": CODE, "tests.rar": b"Rar!\x1a\x07\0"})


def test_all_missing_files_are_named_at_once():
    assert rejection(BOTH, replace(METER, required=("Coin.java", "Meter.java", "Lot.java"))) == (
        "Your upload has no file named Coin.java or Lot.java. It has Meter.java, MeterTest.java. "
        "Add Coin.java, Lot.java, and upload again."
    )


def test_only_compiled_files():
    message = rejection({"hw.jar": zipped({"Meter.class": "x"})}, ANY_JAVA)
    assert "no source files of your own (*.java)" in message
    assert "compiled or generated files (Meter.class)" in message


def test_only_provided_files():
    expected = replace(ANY_JAVA, provided={"Support.java": b"given"})
    assert "came with the assignment" in rejection({"Support.java": "x"}, expected)


def test_limits_hold_whatever_sizes_are_declared():
    assert "limit of 50 MB" in rejection({"big.bin": bytes(MAX_UPLOAD_BYTES + 1)})
    understated = patched(zipped({**BOTH, "zeros": bytes(5_000_000)}), 24, struct.pack("<I", 10))
    assert "damaged" in rejection({"hw.zip": understated})
    assert "limit of 100 MB" in rejection({"hw.tgz": gzip.compress(bytes(10_000_000)) * 500})


def test_nested_archives_share_one_allowance():
    part = gzip.compress(bytes(10_000_000)) * 4
    assert "limit of 100 MB" in rejection({"hw.zip": zipped({f"{n}.gz": part for n in "abc"})})


def test_junk_counts_toward_no_file_limit_and_may_hold_links():
    assert read_zip({**BOTH, **{f".git/{n}": "" for n in range(MAX_FILES + 1)}}) == BOTH
    assert read({"hw.zip": link_in_zip(".git/link")}) == BOTH


@pytest.mark.parametrize(
    ("provided", "own", "replaced"),
    [
        ("Support.java", ["A.java"], ["Support.java", "src/hw/support.java"]),
        ("src/Support.java", ["A.java"], ["hw/Support.java"]),
        ("list/Node.java", ["tree/Node.java"], ["src/list/Node.java"]),
    ],
)
def test_provided_files_replace_copies_at_any_depth(provided, own, replaced):
    files = {path: path.encode() for path in own + replaced}
    assert list(Expected(provided={provided: b"given"}).own(files)) == own


def test_a_folder_on_disk_is_read_as_its_zip_is(tmp_path):
    files = {**inside("src/"), "in.txt": b"1", ".git/HEAD": b"x", "target/classes/a": b"x"}
    for path, content in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    assert read_submission(read_path(tmp_path, METER.ignored), METER) == read_zip(files)
    assert read_path(tmp_path / "in.txt") == [("in.txt", b"1")]
    (tmp_path / "link").symlink_to(tmp_path / "in.txt")
    with pytest.raises(RejectedUpload, match="link is a link"):
        read_path(tmp_path)
    with pytest.raises(RejectedUpload, match="can't be read: No such file"):
        read_path(tmp_path / "absent")


NAMES = st.sampled_from(["a", "b c", "é", "src", "..", ".", "", "Meter.java", "B.java", "x.zip"])
PATHS = st.lists(NAMES, min_size=1, max_size=4).map("/".join)
TIDY_PATHS = st.tuples(
    st.sampled_from(["", "a/", "a/b/", "c/"]), st.sampled_from(["A.java", "B.java", "c.txt"])
).map("".join)
CONTENTS = st.sampled_from([b"", CODE, OLD, zipped(BOTH), DATA])


def outcome(uploads, expected=METER):
    try:
        return read(uploads, expected)
    except RejectedUpload:
        return None


@QUICK
@given(
    st.dictionaries(PATHS.filter(bool), CONTENTS, max_size=6),
    st.sampled_from([METER, ANY_JAVA, Expected()]),
)
def test_any_names_give_safe_paths_or_a_rejection(files, expected):
    for path in (found := outcome({"hw.zip": zipped(files)}, expected)) or {}:
        assert not {"", ".", ".."} & set(path.split("/"))
        assert not any(other.startswith(f"{path}/") for other in found)
    if found and expected.required:
        assert len(expected.copies("Meter.java", found)) == 1


@QUICK
@given(st.dictionaries(TIDY_PATHS, st.binary(min_size=1, max_size=9), min_size=1))
def test_format_order_and_enclosing_folder_change_nothing(files):
    loose = outcome(files, ANY_JAVA)
    assert outcome({"a.zip": zipped(inside("x/y/", files))}, ANY_JAVA) == loose
    assert outcome({"a.tgz": tarred(dict(reversed(files.items())))}, ANY_JAVA) == loose
    assert loose is None or sorted(loose.values()) == sorted(files.values())


@settings(QUICK, max_examples=300)
@given(st.sampled_from([zipped(BOTH), gzip.compress(tarred(BOTH, ""), mtime=0)]), st.data())
def test_a_damaged_archive_never_gives_wrong_code(archive, data):
    at = data.draw(st.integers(0, len(archive) - 1))
    damaged = archive[:at] + data.draw(st.binary(max_size=2)) + archive[at + 1 :]
    if found := outcome({"hw.zip": damaged}):
        assert found["Meter.java"] == CODE
