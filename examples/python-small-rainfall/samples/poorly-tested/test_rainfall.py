from rainfall import average


def test_average():
    assert average([1, 3]) == 2
