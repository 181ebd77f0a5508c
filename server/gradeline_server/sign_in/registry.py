"""Finds the kinds of method: the built-in ones, and those of installed packages."""

from functools import cache

import pluggy

from . import hooks
from .hooks import Failure, Kind
from .kinds import header, ldap, oidc, password
from .models import Method


@cache
def kinds() -> dict[str, type[Kind]]:
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    for module in (header, ldap, oidc, password):
        manager.register(module)
    manager.load_setuptools_entrypoints(hooks.PROJECT)
    return {kind.key: kind for kind in manager.hook.sign_in_kind()}


def is_of(method: Method, base: type[Kind]) -> bool:
    return method.kind in kinds() and issubclass(kinds()[method.kind], base)


def load(method: Method) -> Kind:
    if method.kind not in kinds():
        raise Failure(f"The plugin for {method.kind} is not installed.")
    return kinds()[method.kind].model_validate(method.options)


def fault_of(method: Method) -> str | None:
    try:
        load(method).probe()
    except Failure as failure:
        return str(failure)
    return None
