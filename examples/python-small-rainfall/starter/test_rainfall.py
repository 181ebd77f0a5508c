from rainfall import clean


def test_clean_stops_at_the_end_mark():
    assert clean([3, 999, 5]) == [3]
