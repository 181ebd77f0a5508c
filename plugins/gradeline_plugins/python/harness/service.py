"""The long-lived process that reads code and never runs it."""

import json
import sys
import warnings
from collections.abc import Callable

from .compiling import compile_project, compile_reference
from .counting import count
from .inspecting import inspect
from .metering import meter
from .surveying import survey

JOBS: dict[str, Callable[..., object]] = {
    "compile": compile_project,
    "compile_reference": compile_reference,
    "count": count,
    "inspect": inspect,
    "meter": meter,
    "survey": survey,
}


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)
    print("ready", flush=True)
    for line in sys.stdin:
        job, arguments = json.loads(line)
        print(json.dumps(JOBS[job](**arguments)), flush=True)
