import pytest
from gradeline_sdk import Finding, decode, digest, matches, share_left

TEXT = '// José’s “café”\nString price = "£5";\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("pattern", "fits"),
    [
        ("Main.java", True),
        ("*.JAVA", True),
        ("gui", True),
        ("gui/", True),
        ("src/gui/*", True),
        ("**/gui/**", True),
        ("**/Main.java", True),
        ("src/**/Main.java", True),
        ("./src/gui", True),
        ("src\\gui", True),
        ("ain.java", False),
        ("**/ain.java", False),
        ("ui", False),
        ("test/*", False),
    ],
)
def test_patterns_fit_whole_names_at_any_depth(pattern, fits):
    assert matches("src/gui/Main.java", [pattern]) == fits


def test_a_digest_tells_names_from_contents():
    assert digest({"a": b"1", "b": b"2"}) == digest({"b": b"2", "a": b"1"})
    assert digest({"a": b"1", "b": b"2"}) != digest({"a": b"2", "b": b"1"})


def test_deductions_stop_at_each_rules_cap_and_at_zero():
    def findings(rule, number, cap):
        return (Finding(file="a", message="", rule=rule, deduction=0.25, cap=cap),) * number

    assert share_left(findings("a", 9, 0.5) + findings("b", 1, 0.5)) == 0.25
    assert share_left(findings("a", 9, 1) + findings("b", 9, 1)) == 0


WESTERN = ["Zoë", "José", "Größe", "Åsa Öberg", "Chloë Brontë", "Niccolò", "Ægir", "Loïc", "Weiß"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [*((name, "cp1252") for name in WESTERN), ("王小明", "gbk"), ("山田太郎", "cp932")],
)
@pytest.mark.parametrize("form", ["Name,Email\n{} Smith,a@b.edu\n", 'String s = "{}";\n'])
def test_one_name_is_enough_to_go_by(name, encoding, form):
    assert decode(form.format(name).encode(encoding)) == form.format(name)
