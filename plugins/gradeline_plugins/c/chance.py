"""What is linked into every executable so that its random numbers are the same each time."""

from gradeline_sdk import Command, Context, Folder, Toolchain

from .tools import harness_file

_WRAPPED = ("srand", "srandom", "srand48", "getrandom", "_ZNSt13random_device9_M_getvalEv")
SEEDING = "/mnt/chance/chance.o -Wl," + ",".join(f"--wrap={name}" for name in _WRAPPED)
"""Words for the linker's command."""


def seeding_mounts(context: Context, toolchain: Toolchain) -> dict[str, Folder]:
    argv = ("gcc", "-c", "-O1", "chance.c", "-o", "out/chance.o")
    files = {"chance.c": harness_file("chance.c")}
    return {"chance": context.build(Command(argv=argv, toolchain=toolchain), files)}
