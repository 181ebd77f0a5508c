"""Downloads what pip can't install from wheels alone, and runs none of it.

It is a program for a Python that has pip. `pip download` would run a source archive's `setup.py`,
so this asks pip's own finder, which knows the user's indexes, for the file.
"""

import subprocess
import sys
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path
from typing import Any


def fetch(folder: Path, with_wheels: Path, arguments: list[str]) -> None:
    """Lists in `with_wheels` the requirements that need only wheels, or that can't be met."""
    command = import_module("pip._internal.commands").create_command("download")
    options, waiting = command.parse_args(["--no-input", "--prefer-binary", *arguments])
    parse = import_module("pip._vendor.packaging.requirements").Requirement
    python = import_module("pip._internal.cli.cmdoptions").make_target_python(options)
    download = [sys.executable, "-I", "-m", "pip", "download", "--no-input", "--only-binary=:all:"]
    download += [f"--dest={folder}", *arguments[: arguments.index("--")], "--"]
    folder.mkdir()
    left = []
    seen: set[str] = set()
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options, session, python)
        while waiting:
            found = {}
            for text in sorted(set(waiting) - seen):
                wanted = parse(text)
                best = finder.find_best_candidate(wanted.name, wanted.specifier).best_candidate
                if best is None:
                    left.append(text)
                elif best.link.is_wheel:
                    found[text] = best.link
                else:
                    _save(session, best.link, folder)
            seen.update(waiting)
            waiting, all_work = [], not found or _works([*download, *found])
            for text, link in found.items():
                if all_work or _works([*download, text]):
                    left.append(text)
                else:
                    # Something that it needs has no wheel, so it is installed after that.
                    waiting += _needs(_save(session, link, folder), parse(text).extras, parse)
    with_wheels.write_text("\n".join(left))


def _works(argv: list[str]) -> bool:
    return subprocess.run(argv, capture_output=True).returncode == 0


def _save(session: Any, link: Any, folder: Path) -> Path:
    reply = session.get(link.url_without_fragment, stream=True)
    reply.raise_for_status()
    file = folder / Path(link.filename).name
    file.write_bytes(reply.raw.read())
    return file


def _needs(wheel: Path, extras: set[str], parse: Any) -> list[str]:
    needs = []
    for package in distributions(path=[str(wheel)]):
        for need in map(parse, package.requires or ()):
            marker, need.marker = need.marker, None
            applies = not marker or any(marker.evaluate({"extra": it}) for it in ("", *extras))
            if applies and not need.url:
                needs.append(str(need))
    return needs


if __name__ == "__main__":
    fetch(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
