"""Takes numbers apart."""


def digit_sum(number):
    """Return the sum of the number's digits."""
    total = 0
    while number > 0:
        total += number % 10
        number //= 10
    return total


def count_digit(number, digit):
    """Return how often the digit is in the number."""
    return str(number).count(str(digit))
