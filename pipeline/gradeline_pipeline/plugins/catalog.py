"""The plugins that one assignment can use, by prefix."""

from collections.abc import Sequence

from ..errors import InvalidPlugin
from .installed import installed_plugins
from .manifest import Manifest
from .plugin import Plugin


def check_prefixes(manifest: Manifest, others: Sequence[Plugin] = ()) -> None:
    """Refuses a plugin that shares a prefix with an installed one, or with one of `others`."""
    for other in (*installed_plugins(), *others):
        shared = set(manifest.offered_prefixes) & set(other.manifest.offered_prefixes)
        if shared and other.manifest is not manifest:
            raise InvalidPlugin(
                f"The prefix `{min(shared)}` belongs to the {'installed ' if other.trusted else ''}"
                f"plugin {other.manifest.name} {other.manifest.version}. Give yours another "
                "`name`, or other `prefixes`, in plugin.toml."
            )


class Catalog:
    def __init__(self, own: Sequence[Plugin] = (), given: Sequence[Plugin] = ()) -> None:
        """The installed plugins and these. An assignment's `own` go before those `given` to it."""
        for group in (installed_plugins(), given, own):
            for plugin in group:
                check_prefixes(plugin.manifest, group)
        self._by_prefix = {
            prefix: plugin
            for plugin in (*installed_plugins(), *given, *own)
            for prefix in plugin.manifest.offered_prefixes
        }

    def find(self, use: str) -> Plugin | None:
        """The plugin that has this step."""
        plugin = self._by_prefix.get(use.partition(".")[0])
        return plugin if plugin and use in plugin.steps else None

    def names_near(self, use: str) -> list[str]:
        """The steps with this one's prefix or, if there is no such prefix, all of them."""
        known = self._by_prefix.get(use.partition(".")[0].lower())
        plugins = [known] if known else self._by_prefix.values()
        return [name for plugin in plugins for name in plugin.steps]
