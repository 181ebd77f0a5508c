"""A renamed file is shown as one change."""

from gradeline_server.web.differences import differences

CODE = b"class Metre {\n  int a;\n  int b;\n}\n"


def shown(old, new, **options):
    changes = differences(old, new, **options)
    return [(it.path, it.kind, [line for line in it.lines if line[0] in "+-"]) for it in changes]


def test_renames():
    old, mended = {"Metre.java": CODE}, {"Meter.java": CODE.replace(b"Metre", b"Meter")}
    renamed = "renamed from Metre.java"
    assert shown(old, mended) == [("Meter.java", renamed, ["-class Metre {", "+class Meter {"])]
    twice = shown(old, {"A.java": CODE, "B.java": CODE})
    assert (twice[0], twice[1][1]) == (("A.java", renamed, []), "added")
    for changes in (shown(old, {"A.java": b"other"}), shown(old, mended, with_renames=False)):
        assert [kind for _, kind, _ in changes] == ["added", "deleted"]
