"""Lets a test module load although some of its imports and definitions fail.

The names that they would have bound are spoilt: a test that uses one fails, for the same reason.
"""

import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

GUARD = "__guard__"
met: list[BaseException] = []
"""The failures that the current test ran into, even if it caught them."""


class Spoilt(BaseException):
    """Not an Exception, so that a test that expects any exception is not content with it."""

    def __init__(self, cause: BaseException) -> None:
        self.cause = cause


def fail(cause: BaseException) -> NoReturn:
    met.append(cause)
    raise Spoilt(cause)


class Names(dict[str, Any]):
    """A test module's built-ins, where Python looks for each name that the module lacks."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__({GUARD: self._guard})
        self._namespace = namespace
        self._spoilt: dict[str, BaseException] = {}

    def __missing__(self, name: str) -> Any:
        if name in self._spoilt:
            fail(self._spoilt[name])
        if "*" in self._spoilt and name not in vars(builtins):
            fail(self._spoilt["*"])
        return vars(builtins)[name]

    @contextmanager
    def _guard(self, names: list[str], is_test: bool, docstring: str | None) -> Iterator[None]:
        scope = sys._getframe(2).f_locals
        try:
            yield
        except BaseException as error:
            cause = error.cause if isinstance(error, Spoilt) else error
            for name in names:
                if is_test:
                    scope[name] = self._failing_test(name, docstring, cause)
                else:
                    self._spoilt[name] = cause
                    scope.pop(name, None)

    def _failing_test(self, name: str, docstring: str | None, cause: BaseException) -> object:
        def test(*_: object) -> None:
            fail(cause)

        test.__name__, test.__doc__, test.__module__ = name, docstring, self._namespace["__name__"]
        vars(test)["__test__"] = True
        return test
