"""Seeds the random numbers that tested code leaves unseeded, and orders tests as a check asks."""

import os
import random
import time

SEED = os.environ.get("GRADELINE_SEED", "1")
ORDER = os.environ.get("GRADELINE_ORDER")
NEAR_SECONDS = 1024

_seed = random.Random.seed
_source = random.Random(SEED)
_shared: random.Random = vars(random)["_inst"]
_is_chosen = False
"""Whether the tested code gave the module's own generator a seed."""


def install() -> None:
    """NumPy, `uuid` and `secrets` all begin from these."""
    random.Random.seed = _seeded  # type: ignore[method-assign]
    vars(random).update(seed=_shared.seed, _urandom=_source.randbytes)
    os.urandom = _source.randbytes
    # Python gives a fork numbers from the system. Each gets its own here too.
    os.register_at_fork(after_in_parent=_source.random, after_in_child=_after_fork)
    restart("")


def restart(test: str) -> None:
    """Each test gets numbers of its own, whatever ran before it."""
    _seed(_source, f"{SEED}:{test}")
    if not _is_chosen:
        _shared.seed()


def rearranged(tests: list[str]) -> list[str]:
    if ORDER in (None, "reversed"):
        return tests[::-1] if ORDER else tests
    return random.Random(ORDER).sample(tests, len(tests))


def _after_fork() -> None:
    _seed(_source, _source.getrandbits(128))
    _seed(_shared, _source.getrandbits(128))


def _seeded(self: random.Random, a: object = None, version: int = 2) -> None:
    global _is_chosen
    is_unseeded = a is None or _is_clock(a)
    if self is _shared:
        _is_chosen = not is_unseeded
    _seed(self, _source.getrandbits(128) if is_unseeded else a, version)  # type: ignore[arg-type]


def _is_clock(seed: object) -> bool:
    """A seed that was read from the clock is as good as none."""
    if not isinstance(seed, int | float):
        return False
    now = time.time()
    units = (1, 1e3, 1e6, 1e9)
    return any((now - NEAR_SECONDS) * unit < seed <= (now + 1) * unit for unit in units)
