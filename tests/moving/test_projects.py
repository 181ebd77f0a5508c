"""Plain projects with tests become assignments."""

import tomllib

import pytest
from gradeline_pipeline import InvalidAssignment, read_assignment, read_upload
from gradeline_pipeline.assignments.importing import import_assignment

from tests.pipeline.support import zipped

POM = """<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
<properties><maven.compiler.source>17</maven.compiler.source><v>3.17.0</v></properties>
<dependencies>
<dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId></dependency>
<dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId>
<version>${v}</version></dependency>
<dependency><groupId>a</groupId><artifactId>unversioned</artifactId></dependency>
</dependencies>
<build><plugins><plugin><artifactId>maven-checkstyle-plugin</artifactId></plugin></plugins></build>
</project>"""
CODE = "package lab; public class Word {{ static String back(String it) {{ return {}; }} }}"
TEST = """package lab;
import static org.junit.jupiter.api.Assertions.*;
class WordTest {
    @org.junit.jupiter.api.Test void one() { assertEquals("a", Word.back("a")); }
    @org.junit.jupiter.api.Test void stored() throws Exception {
        var text = new String(getClass().getResourceAsStream("/word.txt").readAllBytes());
        assertEquals(org.apache.commons.lang3.StringUtils.reverse(text), Word.back(text));
    }
}"""
JAVA = {
    "src/main/java/lab/Word.java": CODE.format("new StringBuilder(it).reverse().toString()"),
    "src/test/java/lab/WordTest.java": TEST,
    "src/test/resources/word.txt": "stressed",
}


def imported(files):
    return import_assignment(
        [("lab.zip", zipped({f"lab/{k}": v for k, v in files.items()}))], "lab"
    )


def score(grader, made, files):
    assignment = read_assignment(made.files)
    result = grader.grade(assignment, read_upload([("mine.zip", zipped(files))], assignment))
    assert result.status == "graded", result.message
    return result.score


def test_a_maven_project(grader):
    made = imported({"pom.xml": POM, **JAVA})
    assert not any(path.startswith(("starter/", "data/")) for path in made.files)
    assert all(it in str(made.remarks) for it in ("a:unversioned", "maven-checkstyle-plugin"))
    assert score(grader, made, JAVA) == 100
    lazy = {"src/main/java/lab/Word.java": CODE.format("it"), "src/test/resources/word.txt": "a"}
    assert score(grader, made, JAVA | lazy) == 50


@pytest.mark.parametrize(
    "build",
    [
        {"build.gradle": "sourceCompatibility = '1.8'\ndef v = '2.1'\n testCompile \"g:a:$v\""},
        {"build.gradle": "sourceCompatibility = 8\ncompile group: 'g', name: 'a', version: '2.1'"},
        {
            "build.gradle.kts": "JavaLanguageVersion.of(8)\nimplementation(libs.some.lib)\n"
            '// implementation("x:y:1")\ntestImplementation(platform("org.junit:junit-bom:5"))',
            "gradle/libs.versions.toml": '[versions]\nv = "2.1"\n[libraries]\n'
            'some-lib = { module = "g:a", version.ref = "v" }',
        },
    ],
)
def test_a_gradle_build_is_read(build):
    files = imported(build | JAVA).files
    assert files["lib/libraries.txt"] == b"g:a:2.1\n"
    assert tomllib.loads(files["assignment.toml"].decode())["steps"][0]["release"] == 8


def test_a_folder_of_pytest_tests(grader):
    project = {
        "src/word.py": "def back(it):\n    return it[::-1]\n",
        "tests/conftest.py": "import pytest\n@pytest.fixture\ndef word():\n    return 'ab'\n",
        "tests/test_word.py": "from src.word import back\n"
        "def test_one():\n    assert back('a') == 'a'\n"
        "def test_two(word):\n    assert back(word) == 'ba'\n",
        "requirements.txt": "pytest>=7\n-e .\n",
        ".github/classroom/autograding.json": "{}",
        "README.md": "# Words",
    }
    made = imported(project)
    assert made.files["statement.md"] == b"# Words"
    assert all(it in str(made.remarks) for it in ("-e .", "autograding.json", "unsorted/"))
    assert score(grader, made, project) == 100
    lazy = {"src/word.py": "back = str\n", "tests/test_word.py": "def test_two(): pass\n"}
    assert score(grader, made, project | lazy) == 50


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": "", "b.txt": ""}, "none of the kinds.*Maven.*pytest.*VPL"),
        ({"pom.xml": "<project>", **JAVA}, "not well-formed"),
        ({f"{m}/{k}": v for m in "ab" for k, v in {"pom.xml": POM, **JAVA}.items()}, "one module"),
    ],
)
def test_what_cannot_be_imported_says_why(files, cause):
    with pytest.raises(InvalidAssignment, match=cause):
        imported(files)
