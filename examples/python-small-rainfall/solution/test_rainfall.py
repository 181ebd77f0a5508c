import pytest
from rainfall import average, clean, longest_dry_spell


def test_clean_stops_at_the_end_mark():
    assert clean([3, 999, 5]) == [3]


def test_clean_drops_faults_and_keeps_zero():
    assert clean([-2, 0, 5]) == [0, 5]


def test_average():
    assert average([1, 2]) == pytest.approx(1.5)


def test_average_of_nothing():
    with pytest.raises(ValueError):
        average([-1])


def test_one_dry_spell():
    assert longest_dry_spell([0.2, 0.5]) == 2


def test_rain_ends_a_dry_spell():
    assert longest_dry_spell([0.1, 0.1, 6, 0.1]) == 2
