"""Learns, once for an assignment, which tests show that a function works, and what it may call."""

from ..base import Frozen
from ..errors import GraderError
from ..results import Verdict
from ..standard.reference_tests import Tests, list_tests
from .bench import Bench
from .code import Code, place_of
from .definitions import STUBS
from .lending import lendable


class ComponentPlan(Frozen):
    tests: Tests
    """Those that depend on the function."""
    free: frozenset[str]
    """Those that an empty function, or the starter's, passes too."""
    lent: frozenset[str]


def plan_of(bench: Bench) -> ComponentPlan:
    key = f"{bench.language.prefix}:{bench.compiling}:{bench.options.model_dump_json()}"
    return bench.context.cached(key, ComponentPlan, lambda: _make_plan(bench))


def _make_plan(bench: Bench) -> ComponentPlan:
    graft, stub = bench.graft, bench.syntax.stub
    listed = list_tests(bench.language, bench.context, bench.options).tests
    right = {id: it for id, it in listed.items() if it.status == Verdict.PASSED}
    crashing, idle = (
        bench.passing(graft.rewritten([stub(it, how) for it in graft.targets]), right)
        for how in STUBS
    )
    tests = {id: it for id, it in right.items() if id not in crashing & idle}
    if tests.keys() <= idle:
        raise GraderError(
            f"No test in {bench.options.tests}/ passes with the model's `{bench.name}` and "
            "fails with an empty one. Add one that does."
        )
    lent = _lent(bench, tests)
    starter = Code.read(bench.context, bench.syntax, bench.context.assignment_files("starter"))
    if given := bench.versions(starter):
        passing = idle | bench.passing(graft.grafted(starter, given, lent), tests)
        idle = idle if tests.keys() <= passing else passing
    return ComponentPlan(tests=tests, free=frozenset(idle), lent=frozenset(lent))


def _lent(bench: Bench, tests: Tests) -> set[str]:
    if bench.options.uses is not None:
        return {name.rpartition(".")[2] for name in bench.options.uses}
    graft = bench.graft
    lent, first = lendable(graft.model.definitions, bench.name), graft.targets[0]
    for other in graft.model.definitions:
        alike = other.kind == "function" and other.signature == first.signature
        if alike and other.name in lent and place_of(other) == place_of(first):
            texts = [bench.syntax.forward(first, other), *(it.text for it in graft.targets[1:])]
            if len(bench.passing(graft.rewritten(texts), tests)) == len(tests):
                lent.remove(other.name)
    return lent
