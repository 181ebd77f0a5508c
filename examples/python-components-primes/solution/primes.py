import math


def is_prime(number):
    return number > 1 and all(number % divisor for divisor in range(2, math.isqrt(number) + 1))


def primes_below(limit):
    return [number for number in range(limit) if is_prime(number)]
