"""Leaves exactly one copy of each required file, spelled as the assignment spells it."""

import re
from difflib import get_close_matches

from gradeline_sdk import Files, decode

from ..errors import RejectedUpload
from .expected import Expected
from .paths import common_folder, name_of, printable, shared_ending
from .tree import Tree, kept

SHOWN_NAMES = 5
MAX_TEXT_BYTES = 200_000
"""Larger copies are compared only as bytes."""


def listing(paths: list[str]) -> str:
    names = ", ".join(map(printable, paths[:SHOWN_NAMES]))
    return names + (f" and {len(paths) - SHOWN_NAMES} more" if paths[SHOWN_NAMES:] else "")


def settle_required(tree: Tree, expected: Expected) -> Tree:
    tree = dict(tree)
    missing = []
    for required in expected.required:
        files = kept(tree)
        if not (copies := expected.copies(required, files)):
            missing.append(required)
            continue
        chosen = _best_placed(copies, files, expected)
        for copy in copies:
            if not _same_text(files[copy], files[chosen]):
                raise RejectedUpload(
                    f"Your upload has two different versions of {required}: {chosen} and {copy}. "
                    "Remove the one that should not be graded, and upload again."
                )
            if copy != chosen:
                for path in [copy, *_copied_with(copy, chosen, files)]:
                    tree.pop(path, None)
        tree[_respelled(chosen, required)] = tree.pop(chosen)
    if missing:
        raise RejectedUpload(_explain(missing, tree, expected))
    return tree


def _same_text(first: bytes, second: bytes) -> bool:
    is_small = max(len(first), len(second)) <= MAX_TEXT_BYTES
    return first == second or (is_small and decode(first) == decode(second))


def _best_placed(copies: list[str], files: Files, expected: Expected) -> str:
    """The copy among the most other sources, or else the one with the shortest path."""
    if len(copies) == 1:
        return copies[0]
    folders = [common_folder([path]) for path in files if expected.is_source(path)]
    return min(copies, key=lambda path: (-folders.count(common_folder([path])), len(path), path))


def _copied_with(copy: str, original: str, files: Files) -> list[str]:
    """What else was duplicated when a whole folder was, so that nothing is defined twice."""
    names = shared_ending(copy, original)
    spare, real = ("".join(f"{n}/" for n in p.split("/")[:-names]) for p in (copy, original))
    return [
        path
        for path, content in files.items()
        if spare != real
        and path != original
        and path.startswith(spare)
        and files.get(real + path[len(spare) :]) == content
    ]


def _respelled(path: str, required: str) -> str:
    names = required.count("/") + 1
    if shared_ending(path, required) < names:
        return required
    return "/".join([*path.split("/")[:-names], required])


def _explain(missing: list[str], tree: Tree, expected: Expected) -> str:
    problem = f"Your upload has no file named {' or '.join(missing)}."
    if clues := list(filter(None, (_clue(required, tree, expected) for required in missing))):
        return " ".join([problem, *clues])
    found = f" It has {listing(list(kept(tree)))}." if kept(tree) else ""
    return f"{problem}{found} Add {listing(missing)}, and upload again."


def _clue(required: str, tree: Tree, expected: Expected) -> str | None:
    """What became of a missing file, if a near miss tells."""
    others = {name_of(other) for other in expected.required} - {name_of(required)}
    near = [
        path for path in sorted(tree) if name_of(path) not in others and _is_near(path, required)
    ]
    if misnamed := [path for path in near if tree[path] is not None]:
        return (
            f"It has {listing(misnamed)}. If that is the file, rename it to exactly {required} "
            "(your computer may hide the end of the name), and upload again."
        )
    if generated := [path for path in near if name_of(path) != name_of(required)]:
        return (
            f"It has {listing(generated)}, which your tools made from {required}. "
            "Upload the source file that you wrote, not the compiled one."
        )
    return f"{listing(near)} is in a folder of generated files. Move it out." if near else None


def _is_near(path: str, required: str) -> bool:
    """Whether the name is the required one with a mark of a copy, another suffix or a slip."""
    stem, wanted = (name_of(name).partition(".")[0] for name in (path, required))
    marked = re.search(rf"(?<![a-z]){re.escape(wanted)}($|[ (-]|_?\d+$)", stem)
    return bool((wanted and marked) or get_close_matches(stem, [wanted], cutoff=0.8))
