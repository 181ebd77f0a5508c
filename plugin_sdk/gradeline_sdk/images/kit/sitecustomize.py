"""During a set-up, notes what `pip install` is asked for, however pip was started.

Once all of it is in the toolchain, pip goes on and does its real work, with no network.
"""

from __future__ import annotations

import os
import re
from importlib import import_module
from pathlib import Path


def requests_of(arguments: list[str]) -> list[str]:
    """Packages by name. A path or an address is pip's own business."""
    requirements = import_module("pip._vendor.packaging.requirements")
    read = import_module("pip._internal.req.req_file").parse_requirements
    session = import_module("pip._internal.network.session").PipSession()
    command = import_module("pip._internal.commands").create_command("install")
    options, texts = command.parse_args(arguments)
    for file in filter(os.path.isfile, options.requirements):
        texts += [line.requirement for line in read(file, session) if not line.constraint]
    found = []
    for text in texts:
        try:
            wanted = requirements.Requirement(text)
        except requirements.InvalidRequirement:
            continue
        applies = not wanted.marker or wanted.marker.evaluate({"extra": ""})
        if applies and not (wanted.url or wanted.name == "pip" or Path(text).is_file()):
            wanted.marker = None
            found.append(f"pypi {wanted}")
    return found


def note_requests() -> None:
    words = os.fsdecode(Path("/proc/self/cmdline").read_bytes()).split("\0")[:-1]
    is_pip = any(re.fullmatch(r"(.*/|-m)?pip[\d.]*", word) for word in words[1:4])
    if is_pip and "install" in words:
        requests = requests_of(words[words.index("install") + 1 :])
        with Path("/work/requests").open("a") as file:
            file.writelines(f"{request}\n" for request in requests)
        if set(requests) - set(Path("/work/met").read_text().splitlines()):
            # As if it had worked, so that the script goes on to its other requests.
            os._exit(0)


note_requests()
