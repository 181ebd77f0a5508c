"""Every folder in examples/ is graded for real, with each of its samples."""

import tomllib
from pathlib import Path

import pytest
from gradeline_pipeline import Grader, read_assignment, read_upload
from gradeline_pipeline.checking.hints import check_hints
from gradeline_pipeline.checking.marks import check_model
from gradeline_pipeline.checking.report import Case
from gradeline_pipeline.rehearsals.rehearser import Rehearser
from gradeline_sdk import under
from gradeline_server.demo.examples import read_example

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = sorted(path.parent.name for path in EXAMPLES.glob("*/assignment.toml"))
SAMPLES = sorted(
    (path.parts[-4], path.parent.name) for path in EXAMPLES.glob("*/samples/*/sample.toml")
)


@pytest.fixture(scope="module")
def grader():
    with Grader() as grader:
        yield grader


@pytest.fixture(scope="module")
def grade(grader):
    def graded(example, files):
        assignment = read_assignment(example.files)
        result = grader.grade(assignment, read_upload(list(files.items()), assignment))
        assert result.status == "graded", result.message
        return result

    return graded


def findings(result):
    return [finding for step in result.steps for finding in step.findings]


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_gets_full_marks_and_no_hint_gives_an_answer_away(grader, name):
    example = read_example(EXAMPLES / name)
    assignment, rehearser = read_assignment(example.files), Rehearser(grader)
    check, progress = check_model(rehearser, assignment)
    assert check.status == "passed", check
    assert check_hints(Case(rehearser, assignment, progress, runs=1)).status != "failed"
    result = progress.model
    assert findings(result) == []
    assert [step.fraction for step in result.steps] == [1] * len(result.steps)
    assert result.score == result.max_score - read_assignment(example.files).manual_points


@pytest.mark.parametrize(("name", "sample"), SAMPLES)
def test_a_sample_gets_what_it_expects(grade, name, sample):
    example = read_example(EXAMPLES / name)
    settings = tomllib.loads((EXAMPLES / name / "samples" / sample / "sample.toml").read_text())
    result = grade(example, example.samples[sample].files)
    factors = {str(factor): round(share, 4) for factor, share in result.factors.items()}
    assert factors | {"findings": len(findings(result))} == settings["expect"]


@pytest.mark.parametrize("name", [name for name in NAMES if (EXAMPLES / name / "starter").exists()])
def test_the_starter_compiles_and_earns_little(grade, name):
    example = read_example(EXAMPLES / name)
    result = grade(example, under(example.files, "starter"))
    assert [finding for finding in findings(result) if finding.severity == "error"] == []
    assert result.score <= result.max_score / 5


@pytest.mark.parametrize("name", NAMES)
def test_the_starter_has_the_same_copies_as_the_grader(name):
    files = read_example(EXAMPLES / name).files
    starter = under(files, "starter")
    given = under(files, "provided") | under(files, "data")
    assert [path for path in starter if given.get(path, starter[path]) != starter[path]] == []


def test_each_featured_example_offers_the_three_samples():
    featured = tomllib.loads((EXAMPLES / "demo.toml").read_text())["featured"]
    assert featured
    for name in featured:
        assert set(read_example(EXAMPLES / name).samples) == {"buggy", "poorly-tested", "perfect"}
