"""Takes numbers apart by recursion."""


def digit_sum(number):
    """Return the sum of the number's digits."""
    if number < 10:
        return number
    return number % 10 + digit_sum(number // 10)


def count_digit(number, digit):
    """Return how often the digit is in the number."""
    here = 1 if number % 10 == digit else 0
    if number < 10:
        return here
    return here + count_digit(number // 10, digit)
