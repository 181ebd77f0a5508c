"""Finds the kinds of method: the built-in ones, and those of installed packages."""

from functools import cache

import pluggy
from pydantic import SecretStr

from ..vault import Unreadable, Vault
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


def secrets_of(method: Method) -> dict[str, str]:
    """Those of its options that are stored sealed."""
    fields = kinds()[method.kind].model_fields if method.kind in kinds() else {}
    names = {name for name, info in fields.items() if info.annotation is SecretStr}
    return {name: value for name, value in method.options.items() if name in names}


def load(method: Method, vault: Vault) -> Kind:
    if method.kind not in kinds():
        raise Failure(f"The plugin for {method.kind} is not installed.")
    try:
        secrets = {name: vault.unseal(each) for name, each in secrets_of(method).items()}
    except Unreadable as error:
        raise Failure(str(error)) from None
    return kinds()[method.kind].model_validate(method.options | secrets)


def fault_of(method: Method, vault: Vault) -> str | None:
    try:
        load(method, vault).probe()
    except Failure as failure:
        return str(failure)
    return None
