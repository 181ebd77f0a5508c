"""Values change in an assignment.toml, and its comments stay."""

import tomllib

import pytest
from gradeline_pipeline.assignments.rewriting import plain, rewrite
from hypothesis import given, settings
from hypothesis import strategies as st

SOURCE = '''\
# Week 3
title = "Meter"   # shown to students
points = 90.0
required_files = [
  "A.java",  # the class
  "B.java",  # its test
]

# Builds it.
[[steps]]
use = "x.compile"

# The cases.
[[steps]]
use = "x.tests"
seconds = 2  # generous
note = """
[[steps]]
"""
inline = { a = 1 }

[steps.cases.small]
weight = 2  # counts double

[[steps.forbid]]
loops = true  # first rule

[[steps.forbid]]
recursion = true  # second rule

# Looks.
[[steps]]
use = "x.style"
'''


def parts(text=SOURCE):
    keys = plain(tomllib.loads(text))
    return keys, list(enumerate(keys.pop("steps", [])))


def comments(text):
    return [line.partition("# ")[2] for line in text.splitlines() if "# " in line]


def test_the_same_values_leave_the_same_text():
    keys, steps = parts()
    assert rewrite(SOURCE, keys | {"points": 90}, steps) == SOURCE


def test_only_the_changed_lines_change():
    keys, steps = parts()
    steps[1][1]["seconds"] = 5
    steps[1][1]["cases"]["small"]["weight"] = 3
    wanted = SOURCE.replace("= 2  # gen", "= 5  # gen").replace("weight = 2", "weight = 3")
    assert rewrite(SOURCE, keys | {"title": "Clock"}, steps) == wanted.replace("Meter", "Clock")


def test_comments_move_and_go_with_their_step():
    keys, (build, _, style) = parts()
    text = rewrite(SOURCE, keys, [style, (None, {"use": "x.new"}), build])
    assert text.partition("\n]\n\n")[2] == (
        '# Looks.\n[[steps]]\nuse = "x.style"\n\n[[steps]]\nuse = "x.new"\n\n'
        '# Builds it.\n[[steps]]\nuse = "x.compile"\n'
    )


def test_additions_and_removals_keep_the_other_comments():
    keys, steps = parts()
    keys["required_files"] = ["B.java"]
    step = steps[1][1]
    step |= {"required": True, "inline": {"a": 1, "b": {"c": [{"d": 1}]}}}
    step["cases"]["big one"] = {"input": "1\n2\n"}
    del step["forbid"][0]
    text = rewrite(SOURCE, keys, steps)
    assert parts(text) == (keys, steps)
    assert comments(text) == [c for c in comments(SOURCE) if c not in ("the class", "first rule")]


def test_steps_written_inline_can_be_edited():
    source = '# Mine\ntitle = "T"\nsteps = [{ use = "a.b" }, { use = "a.c" }]\n'
    keys, steps = parts(source)
    text = rewrite(source, keys, steps[::-1])
    assert [step["use"] for step in tomllib.loads(text)["steps"]] == ["a.c", "a.b"]
    assert comments(text) == ["Mine"]


@pytest.mark.parametrize(("old", "new"), [("1", True), ("true", 1), ('"1"', 1)])
def test_a_change_of_type_is_a_change(old, new):
    stored = tomllib.loads(rewrite(f"key = {old}\n", {"key": new}, []))["key"]
    assert (stored, type(stored)) == (new, type(new))


KEYS = st.sampled_from(["cases", "forbid", "inline", "small", "seconds", "a b", "", "é."])
VALUES = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(deadline=None, max_examples=60, derandomize=True, database=None)
@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_values_are_stored_exactly(values):
    keys, (build, (origin, step), _) = parts()
    text = rewrite(SOURCE, keys, [(origin, step | values), build])
    assert tomllib.loads(text)["steps"] == [step | values, build[1]]
    assert {"Week 3", "The cases.", "Builds it."} <= set(comments(text))
