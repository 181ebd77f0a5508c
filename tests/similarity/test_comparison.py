"""What counts, what doesn't, and the passages."""

import numpy as np
import pytest
from gradeline_similarity import Pair, clusters_of, percent, scoring
from gradeline_similarity.sources import MAX_FILE_BYTES

from benchmarks.similarity.accuracy import area
from tests.similarity.support import compare, java, methods, renamed, scores


@pytest.mark.parametrize("text", [b"x = 1", java(methods(0))["Meter.java"]])
def test_two_identical_files_alone_score_1(text):
    assert scores({"a": {"a.py": text}, "b": {"b.py": text}}) == {"ab": 1}


@pytest.mark.parametrize(("ring", "others"), [(3, 0), (4, 2), (8, 4), (18, 2)])
def test_a_ring_stays_however_much_of_the_class_it_is(ring, others):
    copies = {f"r{n}": java(methods(0), f"int f() {{ return {n}; }}") for n in range(ring)}
    comparison = compare(copies | {f"o{n}": java(methods(n + 1)) for n in range(others)})
    assert clusters_of(comparison.pairs()) == [sorted(copies)]


def test_a_small_ring_stays_when_each_adds_a_method():
    copies = {f"r{n}": java(methods(0, 6), methods(10 + n, 1)) for n in range(4)}
    comparison = compare(copies | {name: java(methods(name, 6)) for name in "ab"})
    assert clusters_of(comparison.pairs()) == [sorted(copies)]


def test_what_most_of_the_class_shares_does_not_count():
    shared = methods(0, 10)
    work = {name: java(shared, methods(name, 2)) for name in "abcdefghij"}
    work["k"] = java(renamed(shared + methods("a", 2)))
    first, second, *_ = compare(work).pairs()
    assert first == ("a", "k", 1)
    assert second.similarity < 0.5


def test_starter_code_does_not_count_even_when_renamed():
    starter = methods(0, 10)
    work = {name: java(renamed(starter), methods(name)) for name in "ab"}
    assert scores(work)["ab"] > 0.7
    work |= {"c": work["a"], "d": java(starter), "e": java(starter)}
    comparison = compare(work, java(starter))
    first, second, *_ = comparison.pairs()
    assert first == ("a", "c", 1)
    assert second.similarity < 0.3
    assert comparison.notes.keys() == {"d", "e"}
    assert min(each.a.first_line for each in comparison.passages(first)) > starter.count("\n")


def test_a_trifle_added_to_the_starter_is_no_evidence():
    work = java(methods(0), "boolean done;")
    assert scores({"a": work, "b": work}, java(methods(0)))["ab"] < 0.3


def test_padding_hides_no_copy():
    work = {name: java(methods(name)) for name in "abcd"}
    assert scores(work | {"e": java(methods("x"), methods("a"))})["ae"] > 0.85


def test_passages_name_the_files_and_lines_of_moved_code():
    stolen = "void f() {\nswitch (a) {\ncase 1: b = new X(a, null);\nbreak;\n}\nthrow b;\n}\n"
    a = {"A.java": b"interface A {}", "B.java": f"\n\n{stolen}".encode()}
    comparison = compare({"a": a, "b": java(methods(1, 1), stolen)})
    (passage,) = comparison.passages(*comparison.pairs())
    assert tuple(dict(passage.a).values()) == ("B.java", 3, 8)
    assert tuple(dict(passage.b).values()) == ("Meter.java", 17, 22)


def test_only_the_programs_of_a_submission_are_compared():
    extras = {"README.md": b"Hello", "data.json": b"[1]", "gradlew.bat": b"echo", "a.png": b"\0\1"}
    huge = {"Huge.java": b" " * (MAX_FILE_BYTES + 1)}
    work = {"a": java() | extras | {"doc/script.js": b"f()"}, "b": java() | huge, "c": {}}
    comparison = compare(work)
    assert [[*each] for each in comparison.sources.values()] == [["Meter.java"], ["Meter.java"], []]
    assert comparison.notes == {
        "b": "Too large to compare: Huge.java.",
        "c": "It has no source files.",
    }


def test_a_large_ring_crowds_out_no_other_pair():
    work = {f"r{n}": java(methods(0, 1)) for n in range(16)}
    work |= {"a": java(methods(1)), "b": java(methods(1), "int x = 7;")}
    closest = compare(work).closest()
    assert len(closest) < 120
    assert closest[-1][:2] == ("a", "b")


def test_both_ways_of_counting_agree(monkeypatch):
    chance = np.random.default_rng(0)
    held = [
        [np.unique(chance.integers(60, size=20, dtype=np.uint64)) for _ in scoring.VIEWS]
        for _ in range(12)
    ]
    monkeypatch.setattr(scoring, "DENSE_CELLS", 100)
    dense = scoring.scores_of(held, 20)
    monkeypatch.setattr(scoring, "DENSE_SHARE", 1)
    assert np.allclose(np.triu(dense, 1), np.triu(scoring.scores_of(held, 20), 1), atol=1e-5)


def test_clusters_join_through_close_pairs_only():
    links = [("a", "b", 1), ("c", "d", 0.9), ("x", "y", 0.9), ("b", "c", 0.7), ("d", "x", 0.6)]
    assert clusters_of(Pair(*each) for each in links) == [["a", "b", "c", "d"]]


def test_figures():
    assert [*map(percent, (1, 0.9999, 0.29))] == ["100%", "99%", "29%"]
    assert area([0.9, 0.5], [0.5, 0.1]) == 0.875
