"""A process that one step hands on to a later one."""

import pytest
from gradeline_pipeline import read_assignment
from gradeline_sdk import Command, Frozen, GraderError, Options, Outcome, Step

from tests.pipeline.support import LocalPlugin, assignment, encoded, plugin_files, settings

CAT = Command(argv=("cat",))


class Mark(Frozen):
    pass


def made(name, run, **rest):
    def call(context, _):
        return Outcome(fraction=1, summary=run(context) or "")

    return Step(name=f"demo.{name}", title=name, options=Options, run=call, **rest)


def taking(command):
    return lambda context: "taken" if context.take_over(command, after=Mark) else "none"


def test_only_one_later_step_with_the_same_command_gets_it_and_none_outlives_the_grading(grader):
    started = []

    def give(context):
        for command in (CAT, Command(argv=("cat", "-u"))):
            started.append(context.start(command))
            context.hand_on(command)

    steps = [
        made("early", taking(CAT)),
        made("give", give, publishes=(Mark,)),
        made("other", taking(Command(argv=("sh",)))),
        made("take", taking(CAT)),
        made("too", taking(CAT)),
    ]
    chain = assignment(LocalPlugin(*steps), *(f"{it.name}\npoints = 1" for it in steps))
    early, _, other, *later = (it.summary for it in grader.grade(chain, {"a.code": b"x"}).steps)
    assert (early, other, sorted(later)) == ("none", "none", ["none", "taken"])
    for process in started:
        with pytest.raises(GraderError, match="closed"):
            process.cpu_seconds()


def test_an_uploaded_plugin_can_hand_on_but_not_to_another_plugin(grader):
    code = """
        class Mark(Frozen):
            pass

        CAT = Command(argv=("cat",))

        @step("NAME.give", publishes=(Mark,))
        def give(context, options):
            context.start(CAT).send(b"kept\\n")
            context.hand_on(CAT)
            return Outcome(fraction=1)

        @step("NAME.take")
        def take(context, options):
            process = context.take_over(CAT, after=Mark)
            return Outcome(fraction=1, summary=process.read_line().decode() if process else "")

        @hookimpl
        def gradeline_steps():
            return [give, take]
    """
    files = {
        f"plugins/{name}/{path}": content
        for name in ("one", "two")
        for path, content in plugin_files(code.replace("NAME", name), name).items()
    }
    steps = (f"{use}\npoints = 1" for use in ("one.give", "two.take", "one.take"))
    chain = read_assignment(encoded({"assignment.toml": settings(*steps)}) | files)
    result = grader.grade(chain, {"a.txt": b"x"})
    assert [it.summary.strip() for it in result.steps] == ["", "", "kept"], result.message
