"""Processes that steps have handed on to later ones, within one run of the chain."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from threading import Lock

from gradeline_sdk import Command, Process


@dataclass(frozen=True)
class _Offer:
    index: int
    plugin: str
    command: Command
    process: Process


class Offers:
    def __init__(self) -> None:
        self._lock = Lock()
        self._offers: list[_Offer] = []
        self._closed = False

    def add(self, offer: _Offer) -> None:
        with self._lock:
            self._offers.append(offer)
        if self._closed:
            self.close()

    def take(self, indexes: Iterable[int], plugin: str, command: Command) -> Process | None:
        wanted = [(index, plugin, command) for index in indexes]
        with self._lock:
            for at, offer in enumerate(self._offers):
                if (offer.index, offer.plugin, offer.command) in wanted:
                    return self._offers.pop(at).process
        return None

    def close(self) -> None:
        """Ends those that nobody took, and any that an abandoned step offers later."""
        with self._lock:
            self._closed = True
            while self._offers:
                self._offers.pop().process.close()


@dataclass(frozen=True)
class Handover:
    """One step's side of the offers."""

    offers: Offers
    index: int
    plugin: str
    ended_publishers: Callable[[str], list[int]]
    """Waits for the earlier steps that may publish a kind, and gives their indexes."""

    def give(self, command: Command, process: Process) -> None:
        self.offers.add(_Offer(self.index, self.plugin, command, process))

    def take(self, command: Command, kind: str) -> Process | None:
        return self.offers.take(self.ended_publishers(kind), self.plugin, command)
