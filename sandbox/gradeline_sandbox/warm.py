"""Processes that are started ahead of need, each for one submission."""

import threading
from collections import OrderedDict
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from gradeline_sdk import Budget, Command, GraderError

from .errors import describe, tail
from .launcher import Launcher
from .process import SandboxedProcess

STARTUP = Budget(cpu_seconds=120)
MAX_SPARES = 4
"""Of one command."""
MAX_COMMANDS = 8

Spare = Future[SandboxedProcess]


def identity(command: Command) -> str:
    return command.model_dump_json()


def whole_line(process: SandboxedProcess) -> bytes | None:
    """The next line without its end. None if the process ended or spent its budget first."""
    line = process.read_line()
    return line[:-1] if isinstance(line, bytes) and line.endswith(b"\n") else None


def in_background(launcher: Launcher, command: Command) -> Spare:
    """Starts a command, and reads the line that says it is ready."""
    spare = Spare()

    def start() -> None:
        try:
            spare.set_result(_ready(launcher, command))
        except Exception as error:
            spare.set_exception(error)

    threading.Thread(target=start, name="sandbox-starter", daemon=True).start()
    return spare


def claim(spare: Spare) -> SandboxedProcess | None:
    """Waits for the spare. None if it failed to start, or has died since."""
    if not spare.exception() and spare.result().is_alive():
        return spare.result()
    discard(spare)
    return None


def discard(spare: Spare) -> None:
    spare.add_done_callback(lambda done: None if done.exception() else done.result().close())


def _ready(launcher: Launcher, command: Command) -> SandboxedProcess:
    process = launcher.launch(command)
    process.allow(STARTUP)
    process.begin()
    if whole_line(process) is not None:
        launcher.watch(process, False)
        return process
    done = process.finish(())
    process.close()
    raise GraderError(
        f"{command.argv[0]} {describe(done)} before it was ready.\n{tail(done.stderr)}"
    )


@dataclass
class Stock:
    command: Command
    spares: list[Spare] = field(default_factory=list)
    asked: int = 0
    """Calls of `warm_up` in the last round that had any. A round ends with `replenish`."""
    asked_now: int = 0
    taken_now: int = 0


class WarmPool:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._lock = threading.Lock()
        self._stocks: OrderedDict[str, Stock] = OrderedDict()

    def warm_up(self, command: Command) -> None:
        with self._lock:
            stock = self._stock(command)
            stock.asked_now += 1
            self._fill(stock, stock.asked_now)

    def take(self, command: Command) -> SandboxedProcess:
        with self._lock:
            stock = self._stock(command)
            stock.taken_now += 1
        process = None
        while not process and (spare := self._next(stock)):
            process = claim(spare)
        process = process or _ready(self._launcher, command)
        self._launcher.watch(process, True)
        process.allow(Budget())
        return process

    def replenish(self) -> None:
        with self._lock:
            for stock in self._stocks.values():
                stock.asked = stock.asked_now or stock.asked
                if stock.taken_now:
                    self._fill(stock, max(stock.asked, stock.taken_now))
                stock.asked_now = stock.taken_now = 0

    def wait(self) -> None:
        with self._lock:
            spares = [spare for stock in self._stocks.values() for spare in stock.spares]
        wait(spares)

    def _next(self, stock: Stock) -> Spare | None:
        with self._lock:
            stock.spares.sort(key=lambda spare: not spare.done())
            return stock.spares.pop(0) if stock.spares else None

    def _stock(self, command: Command) -> Stock:
        stock = self._stocks.setdefault(key := identity(command), Stock(command))
        self._stocks.move_to_end(key)
        while len(self._stocks) > MAX_COMMANDS:
            _, unused = self._stocks.popitem(last=False)
            while unused.spares:
                discard(unused.spares.pop())
        return stock

    def _fill(self, stock: Stock, count: int) -> None:
        while len(stock.spares) < min(count, MAX_SPARES):
            stock.spares.append(in_background(self._launcher, stock.command))
