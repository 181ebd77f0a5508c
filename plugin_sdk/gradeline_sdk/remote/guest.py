"""The plugin's side: `python -m gradeline_sdk.remote.guest MODULE` answers one request."""

import faulthandler
import os
import select
import sys
import traceback
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from ..errors import GraderError
from ..results import Outcome
from ..steps import Step
from .proxy import remote_host
from .steps import Offer, Request, load_steps, offer, perform
from .wire import Channel, Message, error_message, pack, receive, send, unpack


class _Standard:
    """Takes standard input and output for itself, so that a plugin's prints do no harm."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        faulthandler.enable()
        Thread(target=self._await_hang_up, daemon=True).start()

    def _await_hang_up(self) -> None:
        """The grader ends the input of a plugin that hangs, to learn where it does."""
        poll = select.poll()
        poll.register(self._input, select.POLLRDHUP)
        poll.poll()
        faulthandler.dump_traceback()
        os._exit(1)

    def send(self, line: bytes) -> None:
        self._output.write(line)
        self._output.flush()

    def receive(self) -> bytes:
        return self._input.readline() or sys.exit()


def main(module: str) -> None:
    channel = _Standard()
    try:
        steps, failure = load_steps(import_module(module)), None
    except BaseException as error:
        steps, failure = [], _failure(error)
    channel.send(b"ready\n")
    (request,) = unpack((Request,), receive(channel))
    send(channel, failure or _answer(request, steps, channel))


def _answer(request: Request, steps: list[Step[Any]], channel: Channel) -> Message:
    try:
        if request.action == "describe":
            return Message(kind="value", body=pack((Offer,), (offer(steps),)))
        step = {step.name: step for step in steps}[request.step]
        outcome = perform(step, request.action, request.options, remote_host(channel))
        return Message(kind="value", body=pack((Outcome | None,), (outcome,)))
    except BaseException as error:
        return _failure(error)


def _failure(error: BaseException) -> Message:
    if isinstance(error, GraderError):
        return error_message(error)
    report = traceback.TracebackException.from_exception(error)
    machinery = (str(Path(__file__).parent), "<frozen ", import_module.__code__.co_filename)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(machinery)]
    return error_message(GraderError("The plugin crashed.\n" + "".join(report.format()).strip()))


if __name__ == "__main__":
    main(sys.argv[1])
