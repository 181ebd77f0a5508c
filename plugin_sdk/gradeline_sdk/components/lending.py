"""Chooses the model's functions that a student's function may call in place of their own."""

import re
from collections.abc import Collection, Iterable, Sequence

from .definitions import Definition

LOOP = re.compile(r"\b(?:for|while|goto)\b")
ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"


class Functions:
    """A project's functions, and which calls which, as far as names tell."""

    def __init__(self, definitions: Iterable[Definition]) -> None:
        self.by_name: dict[str, list[Definition]] = {}
        for each in definitions:
            if each.kind == "function":
                self.by_name.setdefault(each.name, []).append(each)

    def callees(self, name: str) -> set[str]:
        return {word for it in self.by_name.get(name, ()) for word in it.words} & set(self.by_name)

    def reached(self, name: str) -> set[str]:
        """All that it may run. That includes itself only if it is recursive."""
        waiting, found = [name], set[str]()
        while waiting:
            more = self.callees(waiting.pop()) - found
            found |= more
            waiting += more
        return found

    def repeats(self, name: str) -> bool:
        """Whether it has a loop of its own, or is recursive."""
        loops = any(LOOP.search(it.code) for it in self.by_name.get(name, ()))
        return loops or name in self.reached(name)

    def delegate(self, name: str, among: Collection[str]) -> str | None:
        """The function that it leaves its whole job to, if it does."""
        own = self.by_name.get(name, ())
        called = {word for it in own for word in it.words if word in among}
        if len(called) != 1 or name in called or any(LOOP.search(it.code) for it in own):
            return None
        (callee,) = called
        return callee if any(_hands_over(it.code[it.body :], callee) for it in own) else None

    def delegates(self, name: str, among: Collection[str]) -> list[str]:
        """The function itself, the one that it leaves its job to, and so on."""
        chain = [name]
        while (callee := self.delegate(chain[-1], among)) and callee not in chain:
            chain.append(callee)
        return chain


def _hands_over(body: str, callee: str) -> bool:
    """Whether the call is a whole statement, or gives the result as it stands."""
    call = rf"(?:[\w$]+\.)*{re.escape(callee)}\s*{ARGUMENTS}[ \t]*(?:;|$)"
    whole = rf"(?:^|[;{{}}:)]|\belse\b|\breturn\b)\s*{call}"
    kept = rf"\b(\w+)\s*=\s*{call}(?s:.*)\breturn\s+\1[ \t]*(?:;|$)"
    return bool(re.search(whole, body, re.MULTILINE) or re.search(kept, body, re.MULTILINE))


def lendable(model: Sequence[Definition], name: str) -> set[str]:
    """Those that the model's own version builds on, and those too simple to do anyone's job."""
    functions = Functions(model)
    doing_the_job = functions.delegates(name, functions.by_name)
    built_on = {callee for each in doing_the_job for callee in functions.callees(each)}
    simple = {
        each
        for each in functions.by_name
        if not any(
            functions.repeats(it) or it in doing_the_job for it in {each, *functions.reached(each)}
        )
    }
    return (built_on | simple) - set(doing_the_job)
