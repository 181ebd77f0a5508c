"""Chooses the files of a submission that its report shows."""

from collections.abc import Sequence

from gradeline_sdk import Files, Source, StepResult, decode

from .uploads.expected import Expected

MAX_SOURCE_BYTES = 200_000
MAX_SOURCES_BYTES = 2_000_000
MAX_REMARKED_BYTES = 4_000_000
"""Files with findings are always shown. If together they pass this, the longest are cut off."""


def shown_sources(
    own: Files, steps: Sequence[StepResult], expected: Expected
) -> tuple[Source, ...]:
    """Files with findings, and then as much of the student's other work as fits."""
    remarked = {finding.file for step in steps for finding in step.findings} & own.keys()
    measured = [file.file for step in steps for file in step.coverage if file.file in own]
    shown, room = set(remarked), MAX_SOURCES_BYTES
    for path in [*measured, *(expected.work(own) if expected.sources else own)]:
        size = len(own[path])
        if path not in shown and size <= min(room, MAX_SOURCE_BYTES):
            shown.add(path)
            room -= size
    cut = _cut([len(own[path]) for path in remarked])
    texts = {path: _text(own[path][: cut if path in remarked else None]) for path in sorted(shown)}
    return tuple(Source(path=path, text=text) for path, text in texts.items() if text is not None)


def _cut(sizes: list[int]) -> int | None:
    """The greatest length at which to cut files so that they fit, or None if they do whole."""
    room = MAX_REMARKED_BYTES
    for left, size in zip(range(len(sizes), 0, -1), sorted(sizes), strict=True):
        if size * left > room:
            return room // left
        room -= size
    return None


def _text(content: bytes) -> str | None:
    """None for a document, a picture or another file that is not text."""
    text = decode(content)
    return None if "\0" in text or text.startswith("%PDF-") else text
