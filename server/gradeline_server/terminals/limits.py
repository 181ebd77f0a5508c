"""What a terminal may use, and the words for how it ended."""

import signal
from dataclasses import dataclass

from gradeline_sdk import Budget, Ending, Limit, explain_stop

SIGNALLED = 128
BUSY = "All the terminals are in use. Try again in a minute. You can still submit."
REPLACED = "It was stopped, because you started a program in another tab."
TIME_UP = "It was stopped, because the exam's time is up."


@dataclass(frozen=True)
class TerminalLimits:
    in_all: int
    per_user: int = 2
    cpu_seconds: float = 20
    idle_seconds: float = 5 * 60
    total_seconds: float = 30 * 60
    output_bytes: int = 2_000_000

    @property
    def budget(self) -> Budget:
        return Budget(cpu_seconds=self.cpu_seconds, wall_seconds=self.total_seconds)

    @property
    def idle_message(self) -> str:
        minutes = self.idle_seconds / 60
        return f"It was stopped, because nothing was typed or printed for {minutes:g} minutes."

    def explain(self, stop: Ending | Limit, memory_mb: int) -> str:
        if isinstance(stop, Ending) and stop.limit is None:
            if stop.exit_code == 0:
                return "The program finished."
            if stop.exit_code == SIGNALLED + signal.SIGINT:
                return "You stopped the program."
            if stop.exit_code - SIGNALLED not in set(signal.Signals):
                return f"The program ended with exit status {stop.exit_code}, which means an error."
        elif isinstance(stop, Ending) and stop.limit is Limit.WALL:
            return f"It was stopped after {self.total_seconds / 60:g} minutes, the longest allowed."
        return explain_stop(stop, self.cpu_seconds, memory_mb)[1]
