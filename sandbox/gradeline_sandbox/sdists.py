"""Downloads the source archives of requirements that have no wheel, and opens none of them.

It is a program for a Python that has pip. `pip download` would run each archive's `setup.py`, so
this asks pip's own finder, which knows the user's indexes, for the file.
"""

import sys
from importlib import import_module
from pathlib import Path


def fetch(folder: Path, with_wheels: Path, arguments: list[str]) -> None:
    """Lists in `with_wheels` the requirements that are left to `pip download`."""
    command = import_module("pip._internal.commands").create_command("download")
    options, requirements = command.parse_args(["--no-input", "--prefer-binary", *arguments])
    parse = import_module("pip._vendor.packaging.requirements").Requirement
    python = import_module("pip._internal.cli.cmdoptions").make_target_python(options)
    folder.mkdir()
    left = []
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options, session, python)
        for text in requirements:
            wanted = parse(text)
            best = finder.find_best_candidate(wanted.name, wanted.specifier).best_candidate
            if best is None or best.link.is_wheel:
                left.append(text)
                continue
            reply = session.get(best.link.url_without_fragment, stream=True)
            reply.raise_for_status()
            (folder / Path(best.link.filename).name).write_bytes(reply.raw.read())
    with_wheels.write_text("\n".join(left))


if __name__ == "__main__":
    fetch(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
