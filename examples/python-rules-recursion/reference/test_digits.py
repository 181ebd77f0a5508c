from digits import count_digit, digit_sum


def test_one_digit():
    """The sum of one digit is that digit"""
    assert [digit_sum(0), digit_sum(9)] == [0, 9]


def test_many_digits():
    """Every digit is added, also after a zero"""
    assert digit_sum(90817) == 25


def test_count():
    """A digit is counted in every place, the first too"""
    assert [count_digit(31303, 3), count_digit(31303, 5)] == [3, 0]


def test_zeros():
    """The number 0 has one zero in it, and no other number starts with one"""
    assert [count_digit(0, 0), count_digit(5, 0), count_digit(100, 0)] == [1, 0, 2]
