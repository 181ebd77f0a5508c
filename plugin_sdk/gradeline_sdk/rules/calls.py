"""Follows calls between the author's routines."""

from collections.abc import Iterable, Iterator

from .survey import Construct, Survey

RECURSION = {"kind": "recursion", "names": ("recursion",), "own": False}


class Calls:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._callees: dict[str, set[str]] = {routine.id: set() for routine in survey.routines}
        for construct in survey.constructs:
            if construct.inside in self._callees:
                self._callees[construct.inside].update(construct.calls)

    def reached(self, ids: Iterable[str]) -> set[str]:
        """These routines, and all that they may run."""
        waiting, found = list(ids), set()
        while waiting:
            if (id := waiting.pop()) not in found:
                found.add(id)
                waiting += self._callees.get(id, ())
        return found

    def recursions(self) -> Iterator[Construct]:
        """The calls that can lead back to the routine that makes them."""
        reach: dict[tuple[str, ...], set[str]] = {}
        for call in self._survey.constructs:
            if call.calls and call.inside:
                if call.calls not in reach:
                    reach[call.calls] = self.reached(call.calls)
                if call.inside in reach[call.calls]:
                    yield call.model_copy(update=RECURSION)
