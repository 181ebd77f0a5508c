import contextlib

from postage import postage


def test_light():
    postage(10)


def test_heavy():
    postage(100)


def test_nothing():
    with contextlib.suppress(ValueError):
        postage(0)
