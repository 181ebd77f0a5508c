"""A submission's files on their way into the editor and back, masked if grading is blind."""

import re
from difflib import SequenceMatcher

from gradeline_sdk import Files

from ..marking.masks import Mask
from ..workbench.drafts import Content

_WORD = re.compile(r"\w+")
_LINE_END = re.compile(r"\r\n?|\n")


def shown_content(files: Files, mask: Mask | None) -> Content:
    real = Content.of_blobs(files)
    paths = _shown_paths(files, mask)
    return Content(
        {paths[path]: _shown_text(text, mask) for path, text in real.texts.items()},
        {paths[path]: digest for path, digest in real.stored.items()},
    )


def edited_content(files: Files, mask: Mask | None, edited: Content) -> tuple[Files, Content]:
    """The files that were left alone, byte for byte, and the others with their names put back."""
    real_texts = Content.of_blobs(files).texts
    real_paths = {shown: path for path, shown in _shown_paths(files, mask).items()}
    gone = [path for shown, path in real_paths.items() if shown not in edited.texts]
    untouched, texts = {}, {}
    for shown, text in edited.texts.items():
        path = real_paths.get(shown, shown)
        sources = [it for it in ([path] if shown in real_paths else gone) if it in real_texts]
        same = (it for it in sources if _shown_text(real_texts[it], mask) == text)
        if source := next(same, None):
            untouched[path] = files[source]
        elif mask and sources:
            likest = max(sources, key=lambda it: _lines_shared(real_texts[it], text))
            texts[path] = _unmasked(real_texts[likest], text, mask)
        else:
            texts[path] = text
    stored = {real_paths.get(shown, shown): digest for shown, digest in edited.stored.items()}
    return untouched, Content(texts, stored)


def _shown_paths(files: Files, mask: Mask | None) -> dict[str, str]:
    return mask.paths(files) if mask else {path: path for path in files}


def _shown_text(text: str, mask: Mask | None) -> str:
    """With the only line end that a browser's editor has."""
    return _LINE_END.sub("\n", mask.text(text) if mask else text)


def _lines_shared(one: str, other: str) -> int:
    return len({*_LINE_END.split(one)} & {*_LINE_END.split(other)})


def _unmasked(real: str, edited: str, mask: Mask) -> str:
    """A mask keeps each line in its place. In an edited line, the masked words are put back."""
    real_lines, new_lines = _LINE_END.split(real), edited.split("\n")
    shown_lines = _shown_text(real, mask).split("\n")
    lines: list[str] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, shown_lines, new_lines
    ).get_opcodes():
        if tag == "equal":
            lines += real_lines[start:end]
        else:
            words = _real_words(shown_lines, real_lines)
            words |= _real_words(shown_lines[start:end], real_lines[start:end])
            lines += (_with_words(line, words) for line in new_lines[new_start:new_end])
    return "\n".join(lines)


def _real_words(shown_lines: list[str], real_lines: list[str]) -> dict[str, str]:
    words: dict[str, str] = {}
    for shown, real in zip(shown_lines, real_lines, strict=True):
        if shown != real and len(masked := _WORD.findall(shown)) == len(_WORD.findall(real)):
            pairs = zip(masked, _WORD.findall(real), strict=True)
            words |= {old: new for old, new in pairs if old != new and not old.isdigit()}
    return words


def _with_words(line: str, words: dict[str, str]) -> str:
    return _WORD.sub(lambda word: words.get(word[0], word[0]), line)
