from primes import is_prime, primes_below


def test_small_primes():
    """2 and 13 are prime"""
    assert is_prime(2) and is_prime(13)


def test_squares():
    """1 and the square of a prime are not prime"""
    assert is_prime(1) is False and is_prime(49) is False


def test_none_below_two():
    """No prime is below 2"""
    assert primes_below(2) == []


def test_limit_is_left_out():
    """The limit itself is not in the list"""
    assert primes_below(11) == [2, 3, 5, 7]
