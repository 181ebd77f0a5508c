"""Checks style with cppcheck."""

from typing import Literal
from xml.etree import ElementTree

from gradeline_sdk import (
    Context,
    Files,
    Finding,
    GraderError,
    Review,
    StyleOptions,
    ToolFailure,
)

from .layout import CODE, Layout
from .tools import CPPCHECK, shell
from .tree import HEADERS, has_suffix

BEYOND_A_FIRST_COURSE = (
    *("constParameter*", "constVariable*", "functionConst", "functionStatic", "staticFunction"),
    *("noExplicitConstructor", "useStlAlgorithm", "variableScope", "useInitializationList"),
    *("passedByValue*", "returnByReference", "postfixOperator", "stlFindInsert", "uselessCalls*"),
    *("shadowFunction", "cstyleCast", "dangerousTypeCast", "funcArgNames*", "unusedStructMember"),
    *("*OutOfMemory", "*OutOfResources", "iterateByValue", "stlcstr*", "ctu*", "uselessOverride"),
)
UNPARSED = {"syntaxError", "unknownMacro", "internalAstError", "internalError", "cppcheckError"}
UNPARSED |= {"preprocessorErrorDirective", "unhandledChar", "cppcheckLimit"}
Severity = Literal["warning", "style", "performance", "portability"]


class NativeStyleOptions(StyleOptions):
    enable: tuple[Severity, ...] = ("warning", "style", "performance", "portability")
    """The kinds of cppcheck's findings that count, beside its errors."""
    ignore: tuple[str, ...] = BEYOND_A_FIRST_COURSE
    """Patterns for the rules that don't count. An empty list turns them all on."""


def arguments(options: NativeStyleOptions, *, is_c: bool) -> list[str]:
    """Without --inline-suppr, no comment in an upload can silence a rule."""
    return [
        *("--quiet", "--xml", "--max-configs=1", f"--language={'c' if is_c else 'c++'}"),
        *(f"--enable={kind}" for kind in options.enable),
        *(f"--suppress={rule}" for rule in options.ignore),
    ]


def review(context: Context, files: Files, options: NativeStyleOptions, *, is_c: bool) -> Review:
    """Tests are left out, as cppcheck can't see through the frameworks' macros."""
    layout = Layout(context.project, context.model, is_c=is_c)
    chosen = [path for path in layout.code.texts if path in files and path in layout.own]
    roots = layout.code.roots(chosen)
    reached = layout.code.reached(roots)
    roots += [path for path in chosen if path not in reached and has_suffix(path, HEADERS)]
    if not roots:
        return Review()
    argv = [*arguments(options, is_c=is_c), *(f"{CODE}/{path}" for path in roots)]
    done = shell(context, CPPCHECK, 'cppcheck "$@"', *argv, files=layout.staged(layout.code.texts))
    if done.stdout.startswith(b"cppcheck: error"):
        raise GraderError(f"The assignment's style rules are invalid.\n{done.stdout.decode()}")
    if done.exit_code or done.limit:
        raise ToolFailure(
            "The style checker ran out of time or memory on this code. "
            "Look for an enormous file, or very deep nesting.",
            done.stderr.decode(errors="replace")[-2000:],
        )
    findings, unreadable = [], []
    for error in ElementTree.fromstring(done.stderr).iter("error"):
        location = error.find("location")
        path = "" if location is None else location.attrib["file"].removeprefix(f"{CODE}/")
        if location is None or path not in chosen:
            continue
        if error.get("id") in UNPARSED:
            unreadable.append(path)
        elif error.get("severity") in ("error", *options.enable):
            message, longer = error.attrib["msg"], error.attrib["verbose"]
            line = int(location.attrib["line"])
            findings.append(
                Finding(
                    file=path,
                    line=line or None,
                    rule=error.attrib["id"],
                    message=message,
                    explanation="" if longer == message else longer.replace("\\012", "\n"),
                    source_line=layout.code.texts[path].line(line)[:1000],
                )
            )
    return Review(
        findings=tuple(dict.fromkeys(findings)), unreadable=tuple(dict.fromkeys(unreadable))
    )
