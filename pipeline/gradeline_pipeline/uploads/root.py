"""Finds the project in the folders that enclose it."""

from gradeline_sdk import matches

from .expected import Expected
from .paths import common_folder, folders_of, shared_ending
from .tree import Tree, kept


def rooted(tree: Tree, expected: Expected) -> Tree:
    """The tree relative to its project's root. Files from outside the project move into it."""
    root = _find_root(tree, expected)
    moved = {path[len(root) :]: data for path, data in tree.items() if path.startswith(root)}
    taken = {path.partition("/")[0] for path in moved}
    for path, content in kept(tree).items():
        if not path.startswith(root):
            near = path[len(common_folder([path, root])) :]
            clashes = near.partition("/")[0] in taken or near in moved
            moved[f"outside-project/{path}" if clashes else near] = content
    return moved


def _find_root(tree: Tree, expected: Expected) -> str:
    files = kept(tree)
    work = expected.work(files)
    around_work = common_folder([*(work or files), *_named_folders(work, expected)])
    for folder in reversed(["", *folders_of(around_work)]):
        names = {path[len(folder) :].partition("/")[0] for path in tree if path.startswith(folder)}
        if any(matches(name, expected.roots) for name in names):
            return folder
    return common_folder([*files, around_work])


def _named_folders(work: list[str], expected: Expected) -> list[str]:
    """Where the folders start that the assignment names. They are part of the project."""
    named = {path.partition("/")[0] for path in expected.provided if "/" in path}
    starts = []
    for path in work:
        folders = ["", *folders_of(path)]
        for required in expected.required:
            if shared_ending(path, required) > required.count("/"):
                starts.append(folders[-1 - required.count("/")])
        names = path.split("/")[:-1]
        starts += [folders[at] for at, name in enumerate(names) if name in named][-1:]
    return starts
