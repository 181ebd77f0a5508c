"""Chooses the files of a submission that its report shows."""

from collections.abc import Sequence

from gradeline_sdk import Files, Source, StepResult, decode

from .uploads.expected import Expected

MAX_SOURCE_BYTES = 200_000
MAX_SOURCES_BYTES = 2_000_000
MAX_REMARKED_BYTES = 1_000_000
"""A file with findings is always shown, but cut off here."""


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
    texts = {path: _text(own[path][:MAX_REMARKED_BYTES]) for path in sorted(shown)}
    return tuple(Source(path=path, text=text) for path, text in texts.items() if text is not None)


def _text(content: bytes) -> str | None:
    """None for a document, a picture or another file that is not text."""
    text = decode(content)
    return None if "\0" in text or text.startswith("%PDF-") else text
