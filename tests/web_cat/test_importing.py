"""The shapes in which instructors keep a Web-CAT assignment."""

import tomllib

import pytest
from gradeline_pipeline import InvalidAssignment, read_assignment
from gradeline_pipeline.assignments.importing import import_assignment

from tests.pipeline.support import zipped


def suite(name, more=""):
    return f"public class {name} extends student.TestCase {{ public void testIt() {{ {more} }} }}"


def imported(files):
    made = import_assignment([("lab.zip", zipped(files))], "lab")
    read_assignment(made.files)
    settings = tomllib.loads(made.files["assignment.toml"].decode())
    return settings, {path for path in made.files if "/" in path}, " ".join(made.remarks)


def test_a_bluej_project_gets_web_cats_defaults():
    files = {"package.bluej": "", "Bag.ctxt": "", "Bag.java": "class Bag {}", "answers.txt": "42"}
    files |= {"BagTest.java": suite("BagTest"), "BagRefTest.java": suite("BagRefTest")}
    settings, paths, remarks = imported(files | {"+libs/maps.jar": zipped({"a": "b"})})
    assert paths == {
        *("reference/BagRefTest.java", "reference/answers.txt", "lib/maps.jar"),
        *("solution/Bag.java", "solution/BagTest.java", "solution/answers.txt"),
    }
    _, own, coverage, _, style = settings["steps"]
    assert (settings["points"], style["points"], own["test_seconds"]) == (80, 20, 10)
    assert (coverage["metric"], coverage["simple_accessors"]) == ("method", False)
    assert "answers.txt" in remarks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_place_the_files_and_shape_the_chain(encoding):
    lines = [
        *("# Zoë's", "testCases = C\\:/data/checks", "visibleTestCases: data/Open.java"),
        *("localFiles=x/inputs", "studentsMustSubmitTests=false", "hintsLimit=0", "disablePmd=1"),
        *("checkstyleConfig=a/rules.xml", "staticAnalysisExclude=Main, gui.*", "max.score.ta=30"),
    ]
    files = {"grading.properties": "\r\n".join(lines).encode(encoding), "rules.xml": "<a/>"}
    files |= {"checks/A.java": suite("A", "student.adventure.Game g;"), "Open.java": suite("Open")}
    files |= {"inputs/in.txt": "1", "student.jar": zipped({"a": "b"})}
    settings, paths, remarks = imported(files)
    assert paths == {
        *("reference/A.java", "visible/Open.java", "data/in.txt"),
        *("style/rules.xml", "lib/student.jar"),
    }
    _, hidden, shown, style = settings["steps"]
    assert (hidden["hints"], shown["visibility"]) == ({"*": ""}, "visible")
    assert (style["pmd"], style["exclude"]) == (False, ["Main.java", "gui/*.java"])
    assert settings["manual_points"] == 30
    assert all(it in remarks for it in ("student.adventure", "rules.xml", "no code"))


def test_what_cannot_be_imported_says_why():
    with pytest.raises(InvalidAssignment, match="coverageMetric must be a number from 0 to 4"):
        imported({"a.properties": "coverageMetric=9", "T.java": suite("T")})
    with pytest.raises(InvalidAssignment, match="no reference tests"):
        imported({"a.properties": "coverageMetric=1", "Bag.java": "class Bag {}"})
    with pytest.raises(InvalidAssignment, match="Both a/ and b/"):
        imported({"a/.project": "", "a/T.java": suite("T"), "b/.project": "", "b/B.java": "x"})
