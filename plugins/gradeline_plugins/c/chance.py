"""What is linked into every executable so that its random numbers are the same each time."""

from collections.abc import Container

from gradeline_sdk import Command, Context, Folder, Toolchain

from .tools import harness_file

_WRAPPED = ("srand", "srandom", "srand48", "_ZNSt13random_device9_M_getvalEv")


def seeding(defined: Container[str]) -> str:
    """Words for the linker's command. A `getrandom` that the code defines is not the system's."""
    names = _WRAPPED if "getrandom" in defined else (*_WRAPPED, "getrandom")
    return "/mnt/chance/chance.o -Wl," + ",".join(f"--wrap={name}" for name in names)


def seeding_mounts(context: Context, toolchain: Toolchain) -> dict[str, Folder]:
    argv = ("gcc", "-c", "-O1", "chance.c", "-o", "out/chance.o")
    files = {"chance.c": harness_file("chance.c")}
    return {"chance": context.build(Command(argv=argv, toolchain=toolchain), files)}
