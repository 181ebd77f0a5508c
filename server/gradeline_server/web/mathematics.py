"""TeX between dollar signs in Markdown, as MathML, which browsers draw by themselves."""

import html
import re
import unicodedata
from typing import Any
from xml.etree.ElementTree import Element, tostring

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar

MAX_TEX_CHARACTERS = 5_000
TAGS = {
    *("math", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom"),
    *("mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup"),
    *("mtable", "mtd", "mtext", "mtr", "munder", "munderover", "menclose"),
}
ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "columnspan", "depth", "display", "displaystyle"),
    *("fence", "form", "height", "largeop", "linethickness", "lspace", "mathvariant", "maxsize"),
    *("minsize", "movablelimits", "notation", "rowspan", "rspace", "scriptlevel", "separator"),
    *("stretchy", "symmetric", "voffset", "width"),
}
"""With `TAGS`, all that the sanitiser lets through: layout, but no link, style or handler."""

_COMMAND = re.compile(r"\\[A-Za-z]")
_MACRO = re.compile(r"\\(def|(re)?newcommand|newenvironment)(?![A-Za-z])")
_SENTENCE = re.compile(r"^[\d.,]+\s+[^\W\d_]{2,}\s|(?<![_^])[,;:(/=\"“–-]$")
"""What lies between two prices, or two variables of a shell, and never makes a formula."""
_VARIABLE = re.compile(r"\{|[A-Z]{2}")
_dollars = math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True)
_spaced_dollars = math_inline_dollar(allow_space=True, allow_digits=True, allow_double=True)


def mathematics(parser: MarkdownIt) -> None:
    """The parser's plugin."""
    dollarmath_plugin(parser, allow_labels=False, allow_blank_lines=False)
    parser.inline.ruler.at("math_inline", _inline)
    for name in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, _render)


def _inline(state: StateInline, silent: bool) -> bool:
    """As in Pandoc, `$` hugs its formula, and no digit follows. Code and prices come first."""
    if state.src[state.pos] != "$":
        return False
    is_double = state.src.startswith("$$", state.pos)
    rule, start = _spaced_dollars if is_double else _dollars, state.pos
    if not rule(state, True):
        return False
    end, state.pos = state.pos, start
    dollars = 2 if is_double else 1
    tex = state.src[start + dollars : end - dollars]
    is_text = (
        "`" in tex
        or "$" in tex.replace("\\$", "")
        or (state.src[start - 1 : start].isalpha() and tex[0].isdigit())
        or state.src[start - 1 : start] == "$"
        or _VARIABLE.match(state.src, end)
        or (not is_double and _SENTENCE.search(tex) and not _COMMAND.search(tex))
    )
    return end <= state.posMax and not is_text and rule(state, silent)


def _render(_renderer: Any, tokens: Any, at: int, *_: Any) -> str:
    token = tokens[at]
    is_inline, tex = token.type == "math_inline", token.content.strip()
    drawn = _mathml(tex, "inline" if is_inline else "block")
    if drawn is None:
        dollars = "$" if is_inline else "$$"
        drawn = f"<code>{html.escape(dollars + tex + dollars)}</code>"
    return f"<p>{drawn}</p>\n" if token.type == "math_block" else drawn


def _mathml(tex: str, display: str) -> str | None:
    """None if it can't be drawn. A few lines of macros could take for ever to expand."""
    from latex2mathml.converter import convert_to_element

    braces = re.sub(r"\\.", "", tex)
    if len(tex) > MAX_TEX_CHARACTERS or _MACRO.search(tex) or braces.count("{") > braces.count("}"):
        return None
    try:
        math = convert_to_element(tex, display=display)
    except Exception:  # The converter's errors share no class.
        return None
    if display == "block":
        math.set("tabindex", "0")
    for element in math.iter():
        # It leaves character references in the text, and the text unescaped.
        element.text = element.text and html.unescape(element.text)
        if element.tag == "mi" and re.fullmatch("[a-z]{2,}", element.text or ""):
            # Or n \log n would read as one word.
            element.tag = "mo"
            element.attrib |= {"lspace": "0.17em", "rspace": "0.17em"}
        _set_in_its_font(element)
    return tostring(math, encoding="unicode")


def _set_in_its_font(element: Element) -> None:
    """Browsers ignore `mathvariant`, but for `normal`, and want Unicode's styled letters."""
    variant = element.get("mathvariant", "normal")
    if variant != "normal" and element.text:
        element.text = "".join(_styled(each, variant) for each in element.text)


def _styled(character: str, variant: str) -> str:
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    letter = re.sub("^LATIN |^GREEK |LETTER ", "", unicodedata.name(character, ""))
    # The commonest, such as the reals' R, were in Unicode before the others.
    for name in (f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{name} {letter}")
        except KeyError:
            continue
    return character
