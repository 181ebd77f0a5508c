"""Declared inputs are generated as declared, or refused when the assignment is read."""

from fractions import Fraction
from itertools import combinations, product

import pytest
from gradeline_feedback import Reader, report_for
from gradeline_pipeline import InvalidAssignment
from gradeline_pipeline.host import StepHost
from gradeline_sdk import InputOptions
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pieces.support import example, graded


def rows(*inputs, seed="1", extreme=None, **options):
    declared = InputOptions(inputs=inputs, **options)
    most_bytes = declared.most_bytes({})
    text = declared.generate(seed, {}, extreme).input
    assert len(text) <= most_bytes
    return [row.split() for row in text.split("\n")[:-1]]


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ({"min": 1, "max": 4}, "1 2 3 4"),
        ({"min": -2, "max": 2, "sign": "non-zero"}, "-2 -1 1 2"),
        ({"min": -4, "sign": "negative", "sorted": "descending"}, "-1 -2 -3 -4"),
        ({"max": 3, "sign": "non-negative"}, "0 1 2 3"),
        ({"min": 10**30, "max": 10**30 + 3}, " ".join(str(10**30 + n) for n in range(4))),
        (
            {"type": "float", "decimals": 1, "min": -0.3, "max": 0.6, "epsilon": 0.3},
            "-0.3 0.0 0.3 0.6",
        ),
        (
            {"type": "string", "alphabet": "aba", "min_characters": 2, "max_characters": 2},
            "aa ab ba bb",
        ),
    ],
)
def test_a_range_that_only_just_fits_is_used_up(declared, expected):
    array = {"name": "a", "length": 4, "distinct": True, "sorted": "ascending"}
    assert rows(array | declared) == [expected.split()]


NUMBERS = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["integer", "float"]),
        "min": st.integers(-9, 2),
        "max": st.integers(2, 20),
        "sign": st.sampled_from(["any", "non-zero", "positive"]),
        "max_length": st.integers(1, 5),
        "distinct": st.just(True),
        "epsilon": st.sampled_from([0, 0.25, 1, 1.5, 2]),
    }
)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(NUMBERS, NUMBERS, st.text(max_size=2))
def test_whatever_is_accepted_can_be_generated(first, second, seed):
    inputs = {"name": "a", **first}, {"name": "b", "distinct_from": ["a"], **second}
    try:
        InputOptions(inputs=inputs).most_bytes({})
    except ValueError:
        return
    a, b = (list(map(Fraction, row)) for row in rows(*inputs, seed=seed, extreme="longest"))
    for declared, own, others in ((first, a, []), (second, b, a)):
        assert len(own) == declared["max_length"]
        assert all(declared["min"] <= it <= declared["max"] for it in own)
        assert declared["sign"] == "any" or 0 not in own
        for one, other in (*combinations(own, 2), *product(own, others)):
            assert one != other and abs(one - other) >= declared["epsilon"]


def test_lengths_vary_and_reach_their_ends():
    inputs = {"name": "n", "min": 0, "max": 6}, {"name": "a", "type": "string", "length": "n"}
    drawn = [rows(*inputs, seed=str(seed)) for seed in range(40)]
    assert all(int(n) == len(words) for (n,), words in drawn)
    assert {len(words) for _, words in drawn} == set(range(7))
    assert [rows(*inputs, extreme=it)[0] for it in ("shortest", "longest")] == [["0"], ["6"]]
    assert rows(*inputs, format="{n}\n{a}", extreme="shortest") == [["0"], []]


def test_a_seed_always_gives_the_same_input():
    inputs = [{"name": "a", "length": 2, "separator": ","}, {"name": "word", "type": "string"}]
    declared = InputOptions(inputs=inputs, format="{{a}} {a.length}", arguments=["-w", "{word}"])
    assert declared.generate("7", {}) == ("{221,441} 2\n", ("-w", "lsggtpr"))
    assert declared.generate("8", {}) != declared.generate("7", {})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"inputs": []}, "Declare `inputs`"),
        ({"inputs": [{"min": 3, "max": 2}]}, "No integer fits"),
        ({"inputs": [{"max": 0, "sign": "positive"}]}, "No integer fits"),
        ({"inputs": [{"min": 1, "max": 3, "length": 4, "distinct": True}]}, "4 distinct values"),
        (
            {"inputs": [{"type": "float", "max_length": 9, "distinct": True, "epsilon": 251}]},
            "251 apart",
        ),
        (
            {"inputs": [{"min": 1, "max": 2}, {"min": 1, "max": 1, "distinct_from": ["a"]}]},
            "beside",
        ),
        ({"inputs": [{"distinct_from": ["b"]}, {}]}, "no earlier number"),
        ({"inputs": [{"type": "string", "min": 1}]}, "has no `min`"),
        ({"inputs": [{"sorted": "ascending"}]}, "needs a `length`"),
        ({"inputs": [{"min_length": 3, "max_length": 2}]}, "at least its `min_length`"),
        ({"inputs": [{}, {"length": "a"}]}, "keep it from 0"),
        ({"inputs": [{"length": "n"}]}, "no earlier, single integer"),
        ({"inputs": [{}, {"name": "a"}]}, "is taken"),
        ({"inputs": [{}], "format": "{b}"}, "none of the inputs"),
        ({"inputs": [{"length": 2_000_000}]}, "The most is 16"),
        ({"inputs": [{}], "use": "io.performance"}, "Nothing grows"),
        ({"inputs": [{"length": "size"}], "use": "io.performance", "sizes": [9, 1]}, "larger"),
    ],
)
def test_an_impossible_declaration_is_refused_when_it_is_read(options, words):
    inputs = [{"name": name, **it} for name, it in zip("ab", options["inputs"], strict=False)]
    step = {"use": "io.generated-tests", **options, "inputs": inputs}
    with pytest.raises(InvalidAssignment, match=r"assignment\.toml, step 3") as refusal:
        example("python-fragment-tally", steps=[0, 1, step])
    assert words in str(refusal.value)


def test_a_regrade_repeats_the_recorded_seed_without_running_the_model(grader, monkeypatch):
    inputs = [{"name": "nights", "length": 6}]
    step = {"use": "io.generated-tests", "seed": "submission", "inputs": inputs, "repeat": 3}
    assignment = example("python-fragment-tally", steps=[0, 1, step])
    first, other = (graded(grader, assignment, {"frost.py": f"frosty = {n}"}) for n in (7, 8))
    seed = first.steps[-1].seed
    assert seed != other.steps[-1].seed and first.steps[-1].tests != other.steps[-1].tests
    shown = [report_for(first, Reader(staff=it)).steps[-1].seed for it in (True, False)]
    assert shown == [seed, None]
    pinned = example("python-fragment-tally", steps=[0, 1, step | {"seed": seed}])
    assert graded(grader, pinned, {"frost.py": "frosty = 7"}).steps == first.steps
    monkeypatch.delattr(StepHost, "published_for_model")
    assert graded(grader, assignment, {"frost.py": "frosty = 7"}) == first
