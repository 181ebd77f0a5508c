"""An autograder's formatted output as plain text, so that none of it can act in a page."""

import re
from html.parser import HTMLParser

BLOCKS = {"p", "div", "pre", "ul", "ol", "li", "tr", "table", "hr", "details", "summary"}
BLOCKS |= {f"h{level}" for level in range(1, 7)}
SILENT = {"script", "style", "head"}
KNOWN = BLOCKS | SILENT | {"a", "b", "i", "u", "s", "em", "strong", "code", "tt", "span", "font"}
KNOWN |= {"br", "img", "td", "th", "thead", "tbody", "html", "body", "sub", "sup", "small"}
KNOWN |= {"blockquote", "center", "mark", "del", "ins", "kbd", "samp", "dl", "dt", "dd"}


def plain(text: str, form: str) -> str:
    """Markdown reads well as it is."""
    if form in ("html", "simple_format"):
        reader = _Reader(keeps_lines=form == "simple_format")
        reader.feed(text)
        reader.close()
        return "".join(reader.parts).strip("\n")
    return text


class _Reader(HTMLParser):
    def __init__(self, keeps_lines: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._verbatim = int(keeps_lines)
        self._silent = False
        self._link = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._silent |= tag in SILENT
        self._verbatim += tag == "pre"
        self._break_at(tag)
        if tag == "a":
            self._link = dict(attrs).get("href") or ""
        elif tag == "img":
            self.parts.append(f"[{dict(attrs).get('alt') or 'image'}]")
        elif tag in ("br", "li"):
            self.parts.append("\n" if tag == "br" else "- ")
        elif tag not in KNOWN:
            # Such as List<Integer> or <module>, which the student needs to see.
            self.parts.append(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        self._silent &= tag not in SILENT
        self._verbatim -= tag == "pre"
        self._break_at(tag)
        if tag == "a" and self._link.startswith("http"):
            self.parts.append(f" ({self._link})")
        elif tag in ("td", "th"):
            self.parts.append("\t")

    def handle_data(self, data: str) -> None:
        if self._verbatim <= 0:
            data = re.sub(r"\s+", " ", data.lstrip() if self._at_line_start else data)
        if data and not self._silent:
            self.parts.append(data)

    @property
    def _at_line_start(self) -> bool:
        return not self.parts or self.parts[-1].endswith("\n")

    def _break_at(self, tag: str) -> None:
        if tag in BLOCKS and not self._at_line_start:
            self.parts.append("\n")
