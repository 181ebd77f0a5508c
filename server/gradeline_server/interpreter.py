"""Sets Python up for a process that serves pages."""

import gc

OBJECTS_PER_COLLECTION = 50_000
"""A class's list makes tens of thousands that live until it is sent. Scanning them is wasted."""


def settle() -> None:
    """Call it once all is imported. That stays shared between forks, and is never scanned again."""
    gc.freeze()
    gc.set_threshold(OBJECTS_PER_COLLECTION, 2, 10)
