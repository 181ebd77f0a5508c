"""A regrade keeps the steps that a change can't affect, and never misses a change."""

import gc
import uuid

import psutil
import pytest
from gradeline_pipeline import Grader, Policy
from gradeline_sdk import Frozen, Options, Outcome, Result, Step, TestResult

from tests.pipeline.support import LocalPlugin, assignment

FOLDER = {
    "statement.md": "Do it.",
    "lib/a": "library",
    "reference/a": "test",
    "rules/a": "rule one",
    "solution/a.code": "model",
    "provided/b.code": "given",
    "data/a": "numbers",
}
EVERY = {"build", "tests", "style", "compare"}


class Note(Frozen):
    text: str


class Level(Options):
    level: int = 0


class Course:
    """Each step's summary is all that it has learnt, so a change that is missed shows."""

    def __init__(self, grader):
        self.grader, self.ran, self.salt = grader, [], uuid.uuid4().hex
        self.build_fraction, self.status = 1, "passed"

    def build(self, context, options):
        note = Note(text=f"{context.project} {context.assignment_files('lib')} {options}")
        context.publish(note)
        return Outcome(fraction=self.build_fraction, summary=note.text)

    def tests(self, context, options):
        learnt = context.find(Note), context.assignment_files("reference"), options
        test = TestResult(name="t", status=self.status)
        return Outcome(fraction=1, earned_points=4, summary=str(learnt), tests=(test,))

    def style(self, context, options):
        def first_word():
            return Note(text=context.assignment_file("rules/a").decode().split()[0])

        learnt = context.cached("rules", Note, first_word), context.project, options
        return Outcome(fraction=0.5, summary=str(learnt))

    def compare(self, context, options):
        return Outcome(fraction=1, summary=str((context.find_for_model(Note), context.project)))

    def version(self, files=None, keys=None, digest="", order=None):
        def step(name, work, **rest):
            def run(context, options):
                if context.files != {"a.code": b"model"}:
                    self.ran.append(name)
                return work(context, options)

            return Step(name=f"demo.{name}", title=name, options=Level, run=run, **rest)

        steps = [step(name, getattr(self, name)) for name in ("tests", "style", "compare")]
        steps += (step(name, self.build, publishes=(Note,)) for name in ("build", "rebuild"))
        keys = {"tests": "points = 10"} | (keys or {})
        order = order or ("build", "tests", "style", "compare")
        tables = [f"demo.{name}\n{keys.get(name, '')}" for name in order]
        folder = {path: text for path, text in (FOLDER | (files or {})).items() if text}
        return assignment(LocalPlugin(*steps, digest=self.salt + digest), *tables, files=folder)

    def grade(self, version, earlier=None, work=b"mine"):
        """After a classmate's, which fills the version's cache. The result is as stored."""
        self.grader.grade(version, {"a.code": b"a classmate's"})
        self.ran.clear()
        result = self.grader.grade(version, {"a.code": work}, earlier=earlier)
        assert result.status == "graded", result.message
        return Result.model_validate_json(result.model_dump_json())


@pytest.mark.parametrize(
    ("change", "ran"),
    [
        ({"files": {"statement.md": "Do it well."}}, set()),
        ({"keys": {"tests": "points = 5", "style": 'title = "Looks"'}}, set()),
        ({"keys": {"tests": ""}}, set()),
        ({"files": {"rules/a": "rule two"}}, set()),
        ({"files": {"rules/a": "law one"}}, {"style"}),
        ({"keys": {"style": "level = 1"}}, {"style"}),
        ({"files": {"reference/a": "mended"}}, {"build", "tests"}),
        ({"files": {"reference/b": "added"}}, {"build", "tests"}),
        ({"files": {"reference/a": None, "reference/b": "test"}}, {"build", "tests"}),
        ({"files": {"solution/a.code": None}}, {"compare"}),
        ({"files": {"lib/a": "newer"}}, {"build", "tests", "compare"}),
        ({"keys": {"build": "level = 1"}}, {"build", "tests", "compare"}),
        ({"keys": {"style": "required = true"}}, set()),
        ({"order": ("build", "tests", "rebuild", "compare")}, {"rebuild", "compare"}),
        ({"order": ("build", "style")}, {"style"}),
        ({"files": {"provided/b.code": "other"}}, EVERY),
        ({"files": {"data/a": "other"}}, EVERY),
        ({"digest": "a new plugin"}, EVERY),
    ],
)
def test_a_regrade_gives_what_a_fresh_grading_does_and_runs_only_what_changed(grader, change, ran):
    course = Course(grader)
    earlier = course.grade(course.version())
    regraded = course.grade(course.version(**change), earlier)
    assert sorted(course.ran) == sorted(ran)
    assert regraded == course.grade(course.version(**change))


def test_a_kept_step_is_kept_again_and_still_notices_a_change(grader):
    course = Course(grader)
    result = course.grade(course.version())
    for files, ran in [({"statement.md": "2"}, []), ({"rules/a": "law"}, ["style"])]:
        result = course.grade(course.version(files), result)
        assert course.ran == ran


def test_nothing_is_kept_for_other_files_or_under_another_policy(grader):
    course = Course(grader)
    earlier = course.grade(course.version())
    course.grade(course.version(), earlier, work=b"mended")
    assert set(course.ran) == EVERY
    with Grader(policy=Policy(network_hosts=("example.org",))) as course.grader:
        course.grade(course.version(), earlier)
    assert set(course.ran) == EVERY


def test_a_timeout_gets_another_chance(grader):
    course = Course(grader)
    course.status = "timeout"
    earlier = course.grade(course.version())
    course.status = "passed"
    regraded = course.grade(course.version({"statement.md": "2"}), earlier)
    assert regraded.steps[1].tests[0].status == "passed"


def test_all_runs_afresh_if_a_kept_step_goes_otherwise_when_it_is_needed(grader):
    course = Course(grader)
    earlier = course.grade(course.version())
    course.build_fraction = 0
    regraded = course.grade(course.version({"reference/a": "mended"}), earlier)
    assert set(course.ran) == EVERY
    assert regraded.steps[0].fraction == 0


def test_gradings_in_new_threads_leave_no_file_open(grader):
    course = Course(grader)
    course.grade(course.version())
    gc.disable()
    try:
        before = psutil.Process().num_fds()
        for number in range(5):
            course.grade(course.version({"statement.md": str(number)}))
        assert psutil.Process().num_fds() <= before
    finally:
        gc.enable()
