"""Tells a student why their program was stopped."""

import signal

from .commands import Ending, Limit
from .results import Verdict

LIMITS = {
    Limit.CPU: "It was stopped at the time limit, {seconds:g} s of CPU time. "
    "Look for a loop or a recursion that never ends.",
    Limit.WALL: "It was stopped at the time limit while it was waiting. "
    "Look for a sleep, a lock or a thread that it waits for.",
    Limit.MEMORY: "It ran into the memory limit of {memory_mb} MB. "
    "Look for a loop that keeps adding to a list or a string, or for a huge array.",
    Limit.PROCESSES: "It ran into the limit on threads and processes. "
    "Look for a loop that keeps starting them.",
    Limit.DISK: "It ran into the disk limit. Look for a loop that keeps writing to a file.",
    Limit.OUTPUT: "It was stopped at the output limit. Look for a loop that keeps printing.",
}


def explain_stop(stop: Limit | Ending, seconds: float, memory_mb: int) -> tuple[Verdict, str]:
    """The verdict and the message for code that did not run to its end."""
    if isinstance(stop, Ending):
        if stop.limit is None:
            return Verdict.ERROR, _explain_exit(stop.exit_code)
        stop = stop.limit
    verdict = Verdict.TIMEOUT if stop in (Limit.CPU, Limit.WALL) else Verdict.ERROR
    return verdict, LIMITS[stop].format(seconds=seconds, memory_mb=memory_mb)


def _explain_exit(code: int) -> str:
    if code - 128 in set(signal.Signals):
        crash = signal.Signals(code - 128)
        return f"The program crashed: {signal.strsignal(crash)} ({crash.name})."
    return (
        f"The program ended itself, with exit status {code}, before the test was over. "
        "Return from the method or function instead of exiting."
    )
