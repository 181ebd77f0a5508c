"""Tells staff of code that has the means to tamper with the JVM that tests it."""

import re
from base64 import b64decode
from collections.abc import Collection, Iterator, Mapping

from gradeline_sdk import Finding, tampering_note

from .compiler import ClassFile

MEANS = re.compile(
    rb"[sS]etAccessible|privateLookupIn|define(?:Hidden)?Class|sun[./]misc[./]Unsafe|/proc/"
    rb"|java/lang/foreign|HotSpotDiagnostic|VirtualMachine\b|gradeline[./](?:Probes|runner)"
)


def remarks(classes: Mapping[str, ClassFile], own: Collection[str]) -> Iterator[Finding]:
    by_file: dict[str, set[bytes]] = {path: set() for path in own}
    for facts in classes.values():
        if facts.file in by_file:
            by_file[facts.file].update(MEANS.findall(b64decode(facts.code)))
    for path, means in by_file.items():
        if means:
            yield tampering_note(path, map(bytes.decode, means))
