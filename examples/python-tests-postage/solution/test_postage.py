import pytest
from postage import postage


def test_a_light_letter_costs_the_least():
    assert postage(1) == postage(20) == 90


def test_each_further_50_grams_or_part_costs_more():
    assert postage(21) == postage(70) == 130
    assert postage(71) == 170


def test_a_letter_must_weigh_something():
    with pytest.raises(ValueError):
        postage(0)
