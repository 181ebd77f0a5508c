"""Numbers and students' text, made fit to show."""

import re

MAX_TEXT_CHARACTERS = 6_000
MAX_TEXT_LINES = 100
MAX_NAME_CHARACTERS = 300

# Controls drive a terminal, direction marks reorder their neighbours, and UTF-8 has no surrogates.
UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text, with each character that would act instead of show written as its code."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def clipped(text: str) -> str:
    """The start and the end of a message or an output, if it is too long to read."""
    text = text.rstrip("\n")
    if len(text) <= MAX_TEXT_CHARACTERS and text.count("\n") < MAX_TEXT_LINES:
        return text
    characters, lines = MAX_TEXT_CHARACTERS // 3, MAX_TEXT_LINES // 3
    start = "\n".join(text[: 2 * characters].split("\n")[: 2 * lines])
    end = "\n".join(text[-characters:].split("\n")[-lines:])
    left_out = plural(len(text) - len(start) - len(end), "character")
    return f"{start}\n[{left_out} left out]\n{end}"


def one_line(text: str) -> str:
    """A name, or a short message."""
    line = re.sub(r"\s*\n\s*", " ", text[: MAX_NAME_CHARACTERS + 1]).strip()
    return line if len(text) <= MAX_NAME_CHARACTERS else f"{line[:MAX_NAME_CHARACTERS]}…"


def gist(message: str) -> str:
    """The first line of a message that is shown whole elsewhere."""
    first, _, rest = message.strip().partition("\n")
    return one_line(f"{first} …" if rest else first)


def format_points(points: float) -> str:
    """54.55, 54.5 or 54."""
    return f"{points:.2f}".rstrip("0").rstrip(".")


def format_signed(points: float) -> str:
    return f"{'−' if points < 0 else '+' if points else ''}{format_points(abs(points))}"


def rounded_percent(share: float) -> float:
    """To one decimal. It is 0 or 100 only if the share really is none or all."""
    percent = round(share * 100, 1)
    return min(max(percent, 0.1), 99.9) if 1e-9 < share < 1 - 1e-9 else percent


def format_percent(share: float) -> str:
    return f"{rounded_percent(share):g}%"


def format_size(size_bytes: int) -> str:
    if size_bytes < 1000:
        return plural(size_bytes, "byte")
    return f"{size_bytes / 1e3:.0f} kB" if size_bytes < 999_500 else f"{size_bytes / 1e6:.1f} MB"


def plural(number: float, noun: str) -> str:
    figure = f"{number:,}" if isinstance(number, int) else format_points(number)
    return f"{figure} {noun}" if figure == "1" else f"{figure} {noun}s"


def format_lines(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}–{last}"


def place(file: str, line: int | None) -> str:
    return f"{one_line(file)}, line {line}" if line else one_line(file)
