"""Instructors' plugins, described and run in the real sandbox."""

import sys
import uuid

import pytest
from gradeline_pipeline import (
    Grader,
    InvalidAssignment,
    InvalidPlugin,
    PackageRule,
    PluginDescription,
    Policy,
    UploadedPlugin,
    check_plugin,
    read_assignment,
    read_upload,
    unpack_plugin,
)

from tests.pipeline.support import assignment, encoded, plugin_files, settings, zipped

FILES = {"a.code": b"mine"}
OBEDIENT = '''
import os, time

class Note(Frozen):
    text: str

class Orders(Options):
    code: str
    """The body of the step."""
    visibility: Visibility = Visibility.HINTS

TRUE = Command(argv=("true",))
COUNTER = Command(argv=("sh", "-c", """echo; while read x; do echo "{\\\\"text\\\\": \\\\"$((++n))\\\\"}"; done"""))

def say(value):
    return Outcome(fraction=1, summary=str(value))

@step("anything.do", publishes=(Note,))
def do(context, options: Orders):
    """Does as it is told"""
    print("Printing does no harm.")
    scope = {**globals(), "context": context}
    exec("def body():\\n " + options.code.replace("\\n", "\\n "), scope)
    return scope["body"]()
'''  # noqa: E501


def checked(files):
    return UploadedPlugin(check_plugin(files), files)


@pytest.fixture(scope="module")
def plugin():
    return checked(plugin_files(OBEDIENT))


@pytest.fixture(scope="module")
def strict():
    with Grader(policy=Policy(pypi=PackageRule(deny=("left-*",)), plugin_seconds=1)) as grader:
        yield grader


def obey(grader, plugin, *codes, **rest):
    steps = [f"demo.do\npoints = 1\ncode = '''{code}'''" for code in codes]
    return grader.grade(assignment(plugin, *steps, **rest), FILES, replenish=False)


def test_a_zip_is_described_without_being_imported_and_the_description_is_enough(plugin):
    loose = {f"my plugin/{path}": content for path, content in plugin.files.items()}
    files = unpack_plugin([("p.zip", zipped({**loose, "my plugin/__pycache__/a.pyc": "x"}))])
    stored = PluginDescription.model_validate_json(check_plugin(files).model_dump_json())
    assert stored == plugin.description and "plugin" not in sys.modules
    schema = stored.offer.options["anything.do"]
    assert schema["properties"]["code"]["description"] == "The body of the step."
    read = assignment(UploadedPlugin(stored), 'demo.do\ncode = ""')
    assert (read.steps[0].title, read.steps[0].visibility) == ("Does as it is told", "hints")
    assert read_upload([("a.code", b"mine")], read) == FILES
    with pytest.raises(ValueError, match="not the files"):
        UploadedPlugin(stored, {**files, "__init__.py": b""})


def test_the_whole_context_crosses_the_socket(grader, plugin):
    first = r"""
every = bytes(range(256))
folder = context.store({"x": every})
done = context.run(Command(argv=("sh", "-c", "cat /mnt/m/x - >out"), mounts={"m": folder}), stdin=b"!", collect=["out"])
assert done.files == {"out": every + b"!"}
process = context.start(Command(argv=("sh", "-c", "read x; cat f; cat")))
process.put({"f": b"cpu\n"})
process.send(b"\n")
assert process.read_line() == b"cpu\n"
process.allow(Budget(wall_seconds=0.01))
assert process.read_line() is Limit.WALL
process.allow(budget=Budget())
process.close_input()
assert process.read_line() == Ending(exit_code=0)
assert process.get(["f"]) == {"f": b"cpu\n"} and not process.used(Limit.DISK)
try:
    context.ask(Command(argv=("sh", "-c", "echo; read x; echo why >&2")), 1, Note)
except ToolFailure as failure:
    context.publish(Note(text=failure.details))
return say((context.files, context.model, context.assignment_file("data/d")))"""  # noqa: E501
    result = obey(grader, plugin, first, "return say(context.find(Note))", files={"data/d": "1"})
    assert (result.message, result.score) == ("", 2)
    assert result.steps[0].summary == "({'a.code': b'mine'}, None, b'1')"
    assert "why" in result.steps[1].summary


def test_it_runs_apart_from_the_graders_files(grader, plugin, tmp_path):
    result = obey(grader, plugin, f"return say(os.path.exists({str(tmp_path)!r}))")
    assert result.steps[0].summary == "False"


@pytest.mark.parametrize(
    ("code", "messages"),
    [
        ("1 / 0", ['plugin/__init__.py", line', "ZeroDivisionError"]),
        ("return 1", ["returned 1, not an Outcome"]),
        ("return say('x' * 21_000_000)", ["larger than 20 MB"]),
        ("os._exit(3)", ["exit status 3"]),
        ("while True: pass", ["its cpu limit", 'plugin/__init__.py", line']),
        ("os.write(4, b'{}\\n')", ["sent nonsense"]),
        ('os.write(4, b\'{"kind": "call", "name": "close"}\\n\')', ["unknown call 'close'"]),
        ("context.run(TRUE, budget=Budget(cpu_seconds=1e9))", ["cpu_seconds", "allows 600"]),
        ("context.start(TRUE).allow(Budget(output_mb=1e6))", ["output_mb", "allows 256"]),
        ("context.run(Command(argv=('true',), limits=Limits(memory_mb=10**6)))", ["allows 4096"]),
        ("[context.start(TRUE) for _ in range(99)]", ["more than 8 processes at once"]),
        (
            "context.run(Command(argv=('true',), toolchain=Toolchain(pypi=('Left_Pad',))))",
            ["Left_Pad is not allowed"],
        ),
    ],
)
def test_a_fault_or_an_excess_is_a_grader_error(strict, plugin, code, messages):
    result = obey(strict, plugin, code)
    assert (result.status, result.score) == ("grader_error", None)
    assert all(message in result.message for message in messages), result.message


def test_a_plugin_that_sleeps_for_ever_is_stopped(plugin):
    with Grader(policy=Policy(step_seconds=2)) as impatient:
        assert "wall limit" in obey(impatient, plugin, "time.sleep(999)").message


def test_a_tool_failure_keeps_its_kind(grader, plugin):
    code = "if context.files['a.code'] == b'mine': raise ToolFailure('Too deep.')\nreturn say(1)"
    result = obey(grader, plugin, code, files={"solution/a.code": "model"})
    assert (result.score, result.steps[0].summary) == (0, "Too deep.")


def test_plugins_and_assignments_share_no_cached_value_and_no_service(grader, plugin):
    code = """
made = context.cached("key", Note, lambda: Note(text=os.urandom(9).hex()))
return say(made.text + " " + context.ask(COUNTER, 1, Note).text)"""
    fresh = {"data/id": str(uuid.uuid4())}
    twin = checked(plugin_files(OBEDIENT + "# Another version."))
    runs = [(plugin, fresh), (plugin, fresh), (twin, fresh), (plugin, {"data/id": "another"})]
    said = [obey(grader, who, code, files=files).steps[0].summary.split() for who, files in runs]
    values, counts = zip(*said, strict=True)
    assert counts == ("1", "2", "1", "1")
    assert values[0] == values[1] and len(set(values)) == 3


def test_an_assignment_brings_its_own_plugins(grader, plugin):
    folder = {f"plugins/mine/{path}": content for path, content in plugin.files.items()}
    text = settings("demo.do\npoints = 3\ncode = 'return say(1)'")
    read = read_assignment(encoded({"assignment.toml": text, **folder}))
    grader.prepare(read, wait=True)
    assert grader.grade(read, FILES, replenish=False).score == 3
    assert [used.digest for used in read.plugins] == [plugin.digest]
    with pytest.raises(InvalidAssignment, match=r"plugins/mine: plugin\.toml: the key `name`"):
        read_assignment({**read.files, "plugins/mine/plugin.toml": b""})
    twins = {path.replace("mine", "twin"): content for path, content in folder.items()}
    with pytest.raises(InvalidAssignment, match="prefix `demo` belongs to the plugin demo"):
        read_assignment({**read.files, **twins})


ONE_STEP = "\n@step('{}')\ndef run(context, options: {}): ..."
BROKEN = {
    "line 2\n    def f(:": plugin_files("def f(:"),
    "No module named 'flask'": plugin_files("import flask"),
    "its cpu limit": plugin_files("while True: pass"),
    "offers no steps": plugin_files(""),
    "unknown hook 'gradeline_step'": plugin_files("@hookimpl\ndef gradeline_step(): ..."),
    "should be like `prefix.my-step`": plugin_files(ONE_STEP.format("a.My Step", "Options")),
    "Every step has the key `points`": plugin_files(
        "class A(Options): points: int" + ONE_STEP.format("a.b", "A")
    ),
    "`prefixes` lacks": plugin_files(ONE_STEP.format("a.b", "Options"), rest='prefixes = ["z"]'),
    "no __init__.py": {"plugin.toml": b""},
    "Did you mean `toolchain`?": plugin_files("", rest="[toolchains]"),
    "the pom pom.xml can't be read": plugin_files("", rest='toolchain.pom = "pom.xml"'),
    "`java` belongs to the installed plugin": plugin_files("", name="java"),
    "prefix `java` belongs": plugin_files("", rest='prefixes = {a = "java"}'),
    "no channel": plugin_files("", rest='toolchain.conda = ["other::numpy"]'),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_plugin_is_refused_with_its_error(cause):
    with pytest.raises(InvalidPlugin) as caught:
        check_plugin(BROKEN[cause], Policy(plugin_seconds=2))
    assert cause in str(caught.value)
