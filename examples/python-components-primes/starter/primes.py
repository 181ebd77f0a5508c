def is_prime(number):
    return False


def primes_below(limit):
    return []
