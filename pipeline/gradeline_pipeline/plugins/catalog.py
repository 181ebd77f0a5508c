"""The plugins that one assignment can use, by prefix."""

from collections.abc import Iterable

from ..errors import InvalidPlugin
from .installed import installed_plugins
from .plugin import Plugin


class Catalog:
    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        """Holds the installed plugins and these. No two may share a prefix."""
        self._by_prefix: dict[str, Plugin] = {}
        for plugin in (*installed_plugins(), *plugins):
            for prefix in plugin.manifest.offered_prefixes:
                if (first := self._by_prefix.setdefault(prefix, plugin)) is not plugin:
                    raise InvalidPlugin(
                        f"The prefix `{prefix}` already belongs to the "
                        f"{'installed ' if first.trusted else ''}plugin {first.manifest.name} "
                        f"{first.manifest.version}. Give the plugin another `name`, or other "
                        "`prefixes`, in plugin.toml."
                    )

    def find(self, use: str) -> Plugin | None:
        """The plugin that has this step."""
        plugin = self._by_prefix.get(use.partition(".")[0])
        return plugin if plugin and use in plugin.steps else None

    def names_near(self, use: str) -> list[str]:
        """The steps with this one's prefix or, if there is no such prefix, all of them."""
        known = self._by_prefix.get(use.partition(".")[0].lower())
        return [
            name
            for plugin in ([known] if known else self._by_prefix.values())
            for name in plugin.steps
        ]
