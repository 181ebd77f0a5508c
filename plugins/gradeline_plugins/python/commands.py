"""The commands that start the harness: its service, its test runner and its program launcher."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from gradeline_sdk import (
    TOOLCHAIN,
    Budget,
    Command,
    Context,
    Files,
    Frozen,
    Limits,
    SuiteOptions,
    ToolFailure,
    declared_toolchain,
)

HERE = Path(__file__).parent
PACKAGE = "_harness"
LIBRARIES = {"LD_LIBRARY_PATH": f"{TOOLCHAIN}/lib"}
"""Wheels expect the system to have the C++ runtime, and here the toolchain has it."""
ENVIRONMENT = {
    **LIBRARIES,
    "PYTHONPATH": "/mnt/harness",
    "PYTHONHASHSEED": "0",
    "PYTHONNOUSERSITE": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "Agg",
    "MPLCONFIGDIR": "/tmp",
    # A pool of threads would not survive a fork.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
OVERHEAD_MB = 64
PACKAGES_OVERHEAD_MB = 256

Reply = TypeVar("Reply", bound=Frozen)


def harness(context: Context, module: str, *arguments: str, packages: Sequence[str]) -> Command:
    """Runs the `main` of one of the harness's modules."""
    compiling = ("python", "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "out")
    tools = declared_toolchain(HERE)
    return Command(
        argv=("python", "-P", "-c", f"from {PACKAGE}.{module} import main; main()", *arguments),
        env=ENVIRONMENT,
        mounts={"harness": context.build(Command(argv=compiling), _harness_files())},
        toolchain=tools.model_copy(update={"pypi": (*tools.pypi, *packages)}),
    )


def overhead_mb(packages: Sequence[str]) -> int:
    return PACKAGES_OVERHEAD_MB if packages else OVERHEAD_MB


def test_runner(context: Context, packages: Sequence[str], options: SuiteOptions) -> Command:
    limits = Limits(memory_mb=options.memory_mb + overhead_mb(packages))
    command = harness(context, "runner", *packages, packages=packages)
    return command.model_copy(update={"limits": limits})


def service(context: Context) -> Command:
    command = harness(context, "service", packages=())
    return command.model_copy(update={"limits": Limits(memory_mb=1024)})


def ask(context: Context, job: str, reply: type[Reply], **arguments: Any) -> Reply:
    """Has the service do one of its jobs."""
    budget = Budget(cpu_seconds=20, output_mb=128)
    try:
        return context.ask(service(context), [job, arguments], reply, budget=budget)
    except ToolFailure as failure:
        raise ToolFailure(
            "Python ran out of time or memory while it was reading this code. "
            "Look for an enormous file, or very deep nesting.",
            f"{failure}\n{failure.details}",
        ) from failure


@cache
def _harness_files() -> Files:
    return {f"out/{PACKAGE}/{it.name}": it.read_bytes() for it in (HERE / "harness").glob("*.py")}
