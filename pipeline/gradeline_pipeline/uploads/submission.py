"""From an upload to the files of a submission, or the reason why it can't be graded."""

from gradeline_sdk import Files

from ..errors import RejectedUpload
from .expected import Expected
from .limits import Allowance
from .nested import open_archives
from .required import listing, settle_required
from .root import rooted
from .tree import Tree, Uploads, check_folders, gather_uploads, kept


def read_submission(uploads: Uploads, expected: Expected) -> Files:
    allowance = Allowance()
    tree = gather_uploads(uploads, allowance, expected.ignored)
    tree = rooted(open_archives(tree, expected, allowance), expected)
    if not tree:
        raise RejectedUpload("Your upload has no files in it. Choose your files, and upload again.")
    # Dropping a spare copy of the project can leave the real one in a folder.
    tree = rooted(settle_required(tree, expected), expected)
    _check_usable(tree, expected)
    files = kept(tree)
    check_folders(files)
    return files


def _check_usable(tree: Tree, expected: Expected) -> None:
    files = kept(tree)
    own = expected.own(files)
    needs_code = expected.sources and not (
        expected.required and any(map(expected.is_source, expected.provided))
    )
    if (needs_code and not expected.has_code(files)) or not own:
        kinds = f" ({', '.join(expected.sources)})" if expected.sources else ""
        raise RejectedUpload(
            f"Your upload has no source files of your own{kinds}. {_instead(tree, own)} "
            "Upload the files that you wrote."
        )
    if not any(own[path] for path in expected.work(files) or own):
        raise RejectedUpload(
            f"There is nothing in {listing(expected.work(files) or list(own))}. "
            "Save your work in your editor, and upload again."
        )


def _instead(tree: Tree, own: Files) -> str:
    found = {
        "compiled or generated files": sorted(path for path in tree if tree[path] is None),
        "files that came with the assignment": [path for path in kept(tree) if path not in own],
        "other files": list(own),
    }
    kinds = [f"{kind} ({listing(paths)})" for kind, paths in found.items() if paths]
    return f"It has only {' and '.join(kinds)}."
