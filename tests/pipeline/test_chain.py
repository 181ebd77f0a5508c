"""The chain, with trusted steps and the real sandbox."""

import sys
import uuid
from threading import Barrier, Event

import pytest
from gradeline_pipeline import Grader, PackageRule, Policy
from gradeline_pipeline.sources import MAX_REMARKED_BYTES, MAX_SOURCE_BYTES
from gradeline_sdk import (
    Command,
    Ending,
    Factor,
    Finding,
    Frozen,
    GraderError,
    Options,
    Outcome,
    Result,
    Step,
    Toolchain,
    ToolFailure,
    Visibility,
)

from tests.pipeline.support import LocalPlugin, assignment

FILES = {"a.code": b"mine"}
MODEL = {"solution/a.code": "model"}
FULL = Outcome(fraction=1)
PATIENCE_SECONDS = 30


class Note(Frozen):
    text: str


class Secret(Options):
    visibility: Visibility = Visibility.HIDDEN


def made(name, run, options=Options, **rest):
    def call(context, _):
        return run(context)

    return Step(name=f"demo.{name}", title=name.title(), options=options, run=call, **rest)


def chain(*steps, keys=None, digest="local", **rest):
    tables = [f"{step.name}\n{(keys or {}).get(step.name, '')}" for step in steps]
    return assignment(LocalPlugin(*steps, digest=digest), *tables, **rest)


def publishing(name, before=lambda: None):
    def run(context):
        before()
        context.publish(Note(text=name))
        return FULL

    return made(name, run, publishes=(Note,))


def reading(name):
    return made(name, lambda context: Outcome(fraction=1, summary=str(context.find(Note))))


def raising(error):
    def run(context):
        raise error

    return run


def test_a_result_is_complete(grader):
    def count(context):
        command = Command(argv=("wc", "-c", "a.code"))
        return Outcome(fraction=0.5, summary=context.run(command, context.files).stdout.decode())

    steps = made("count", count, factor=Factor.VALIDITY), made("style", lambda _: FULL)
    graded = chain(
        *steps, keys={"demo.style": "points = 10"}, top="points = 80\nmanual_points = 10"
    )
    result = grader.grade(graded, {**FILES, "notes.txt": b"x"})
    assert (result.status, result.score, result.max_score) == ("graded", 50, 100)
    assert (result.factors, result.provisional) == ({"validity": 0.5}, True)
    assert result.steps[0].summary == "4 a.code\n"
    assert [(source.path, source.text) for source in result.sources] == [("a.code", "mine")]
    assert result.other_files == ("notes.txt",)
    assert Result.model_validate_json(result.model_dump_json()) == result


def test_no_steps_only_collects_files(grader):
    files = {"essay.txt": "café\r\n".encode("utf-16"), "a.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}
    result = grader.grade(chain(), files)
    assert (result.status, result.score, result.other_files) == ("graded", 0, ("a.png",))
    assert result.sources[0].text == "café\n"


def test_a_large_file_is_shown_only_if_it_has_findings(grader):
    remark = Outcome(fraction=1, findings=(Finding(file="b.txt", message="!"),))
    files = dict.fromkeys(["a.code", "b.txt"], b"x\n" * MAX_SOURCE_BYTES)
    result = grader.grade(chain(made("a", lambda _: remark)), files)
    assert ([source.path for source in result.sources], result.other_files) == (
        ["b.txt"],
        ("a.code",),
    )


def test_files_with_findings_are_cut_to_fit(grader):
    files = {"a.code": b"x\n" * MAX_REMARKED_BYTES, "b.code": b"short\n"}
    remarks = Outcome(fraction=1, findings=[Finding(file=path, message="!") for path in files])
    sources = grader.grade(chain(made("a", lambda _: remarks)), files).sources
    assert [len(source.text) for source in sources] == [MAX_REMARKED_BYTES - 6, 6]


def test_a_step_sees_the_assignment_and_cannot_change_it_for_others(grader):
    def meddle(context):
        context.project.own.clear()
        context.publish(Note(text=""))
        return FULL

    def look(context):
        context.find(Note)
        assert (context.files, context.model.own) == (FILES, {"a.code": b"model"})
        assert context.project.provided == {"p.code": b"given"}
        assert context.assignment_files("./Reference/") == {"t": b"test"}
        return FULL

    parts = {**MODEL, "provided/p.code": "given", "reference/t": "test"}
    graded = chain(made("meddle", meddle, publishes=(Note,)), made("look", look), files=parts)
    assert grader.grade(graded, {**FILES, "deep/P.code": b"copy"}).message == ""


def test_independent_steps_run_side_by_side_while_others_wait(grader):
    both = Barrier(2, timeout=PATIENCE_SECONDS)
    waiting = [reading(f"wait{number}") for number in range(70)]
    steps = publishing("first", both.wait), *waiting, publishing("last", both.wait)
    result = grader.grade(chain(*steps), FILES)
    assert [step.use for step in result.steps] == [step.name for step in steps]
    assert {step.summary for step in result.steps[1:-1]} == {"text='first'"}


def test_the_latest_earlier_value_wins_whichever_ends_first(grader):
    second_ran = Event()
    steps = (
        reading("before"),
        publishing("first", lambda: second_ran.wait(PATIENCE_SECONDS)),
        publishing("second", second_ran.set),
        made("silent", lambda _: FULL, publishes=(Note,)),
        reading("after"),
    )
    before, *_, after = grader.grade(chain(*steps), FILES).steps
    assert (before.summary, after.summary) == ("None", "text='second'")


@pytest.mark.parametrize(("fraction", "score"), [(1, 15), (0.9, 9)])
def test_a_required_step_stops_the_chain_and_says_why(grader, fraction, score):
    ran = []
    steps = (
        made("gate", lambda _: Outcome(fraction=fraction)),
        made("later", lambda _: ran.append(1) or FULL, Secret),
    )
    keys = {"demo.gate": "required = true\npoints = 10", "demo.later": "points = 5"}
    result = grader.grade(chain(*steps, keys=keys), FILES)
    later = result.steps[1]
    assert (result.score, later.visibility) == (score, "hidden")
    assert later.ran == bool(ran) == (fraction == 1)
    assert later.ran or "“Gate” must pass first" in later.summary


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: sys.exit(0), "test_chain.py"),
        (lambda _: 1.0, "returned 1.0, not an Outcome"),
        (lambda _: FULL.model_copy(update={"fraction": 7.0}), "less than or equal to 1"),
        (lambda context: context.publish(Note(text="")), "`publishes` doesn't list"),
        (raising(GraderError("No tests \udc80 found.")), "No tests ? found."),
    ],
)
def test_a_fault_is_never_a_score(grader, run, message):
    steps = made("fine", lambda _: FULL), made("broken", run), made("later", lambda _: [][0])
    result = grader.grade(chain(*steps), FILES)
    assert (result.status, result.score, result.steps) == ("grader_error", None, ())
    assert result.message.startswith("Step 2 (demo.broken): ")
    assert message in result.message


def failing_tool(failures, on_model=False):
    """A chain whose second step breaks down so many times on the submission."""
    left = [ToolFailure("The compiler gave up.", "stack overflow")] * failures

    def run(context):
        assert context.find(Note).text == "first"
        context.publish(Note(text="from a failed attempt"))
        if context.files == FILES and left:
            raise left.pop()
        if context.files != FILES and on_model:
            raise ToolFailure("Out of disk.")
        return FULL

    return publishing("first"), made("tool", run, Secret, publishes=(Note,)), reading("after")


def test_a_tool_that_fails_once_is_tried_again(grader):
    assert grader.grade(chain(*failing_tool(1)), FILES).steps[1].fraction == 1


def test_a_tool_that_fails_twice_but_not_on_the_model_fails_its_step(grader):
    _, tool, after = grader.grade(chain(*failing_tool(2), files=MODEL), FILES).steps
    assert (tool.fraction, tool.summary, tool.visibility) == (0, "The compiler gave up.", "hidden")
    assert [(a.content, a.visibility) for a in tool.attachments] == [(b"stack overflow", "hidden")]
    assert after.summary == "text='first'"


@pytest.mark.parametrize(("files", "cause"), [(MODEL, "Out of disk."), ({}, "With no solution/")])
def test_a_tool_failure_that_may_be_the_graders_is_a_grader_error(grader, files, cause):
    result = grader.grade(chain(*failing_tool(2, on_model=True), files=files), FILES)
    assert result.status == "grader_error"
    assert cause in result.message and "stack overflow" in result.message


@pytest.mark.parametrize(("files", "found"), [(MODEL, '{"text":"model"}'), ({}, "None")])
def test_a_step_can_have_earlier_steps_run_on_the_model(grader, files, found):
    def build(context):
        context.publish(Note(text=context.files["a.code"].decode()))
        return FULL

    def compare(context):
        return Outcome(fraction=1, summary=str(context._host.published_for_model("Note")))

    steps = made("build", build, publishes=(Note,)), made("compare", compare), reading("after")
    _, compared, after = grader.grade(chain(*steps, files=files), FILES).steps
    assert (compared.summary, after.summary) == (found, "text='mine'")


def test_cached_values_persist_for_one_plugin_and_one_assignment(grader):
    def run(context):
        note = context.cached("key", Note, lambda: Note(text=f"{uuid.uuid4()}\r\né" * 2000))
        return Outcome(fraction=1, summary=note.text)

    def value(grader, digest, **rest):
        return grader.grade(chain(made("a", run), digest=digest, **rest), FILES).steps[0].summary

    code = str(uuid.uuid4())
    first = value(grader, code)
    with Grader() as another:
        assert value(another, code) == value(grader, code) == first
    assert value(grader, code + "changed") != first
    assert value(grader, code, files=MODEL) != first


def test_steps_are_prepared_side_by_side_with_no_submission(grader):
    both, seen = Barrier(2, timeout=PATIENCE_SECONDS), []

    def prepare(context, _):
        both.wait()
        seen.append(context.files)

    grader.prepare(chain(*(made(name, None, prepare=prepare) for name in "ab")), wait=True)
    assert seen == [{}, {}]
    with pytest.raises(GraderError, match="ZeroDivisionError"):
        grader.prepare(chain(made("a", None, prepare=lambda *_: 1 / 0)))


def test_processes_end_with_their_step(grader):
    started = []
    step = made("a", lambda context: started.append(context.start(Command(argv=("cat",)))) or FULL)
    grader.grade(chain(step), FILES)
    assert isinstance(started[0].read_line(), Ending)


def test_cancelling_ends_a_gradings_processes(grader):
    cancel, over, endings = Event(), Event(), []

    def run(context):
        try:
            while True:
                process = context.start(Command(argv=("cat",)))
                cancel.set()
                endings.append(process.read_line())
        finally:
            over.set()

    result = grader.grade(chain(made("a", run)), FILES, cancel=cancel)
    assert (result.status, result.message) == ("grader_error", "The grading was cancelled.")
    assert over.wait(PATIENCE_SECONDS)
    assert [type(ending) for ending in endings] == [Ending]


def test_the_policy_also_binds_packages_that_a_trusted_step_is_told_to_use():
    command = Command(argv=("true",), toolchain=Toolchain(conda=("numpy",)))
    with Grader(policy=Policy(conda=PackageRule(allow=()))) as strict:
        result = strict.grade(chain(made("a", lambda context: context.run(command))), FILES)
    assert "numpy is not allowed" in result.message
