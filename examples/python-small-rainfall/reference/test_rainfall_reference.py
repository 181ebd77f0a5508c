import pytest
from rainfall import average, clean, longest_dry_spell


def test_end_mark():
    """Nothing after the first 999 counts"""
    assert clean([12, 7, 999, 3, 999]) == [12, 7]


def test_faults():
    """Negative readings are left out, and a day without rain is kept"""
    assert clean([-0.5, 0, 8, -3]) == [0, 8]


def test_argument():
    """clean leaves the list that it is given as it was"""
    readings = [5, -1, 999, 2]
    clean(readings)
    assert readings == [5, -1, 999, 2]


def test_average():
    """The average is of the clean readings alone"""
    assert average([2, -6, 5, 999, 40]) == pytest.approx(3.5)


def test_no_average():
    """With no clean readings, average raises ValueError"""
    with pytest.raises(ValueError):
        average([999, 4])


def test_threshold():
    """A day with exactly 1 mm is not dry"""
    assert longest_dry_spell([1, 1, 1]) == 0


def test_fault_in_a_spell():
    """A faulty reading neither ends a dry spell nor adds to it"""
    assert longest_dry_spell([0.3, -1, 0.9]) == 2


@pytest.mark.weight(3)
def test_longest():
    """Rain ends a dry spell, and the longest one need not be the last"""
    assert longest_dry_spell([0.2, 9, 0.1, 0.4, 0.2, 2, 0.6]) == 3
