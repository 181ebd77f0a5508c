"""What a language finds in code, for rules to be checked against."""

from typing import Literal

from ..base import Frozen

Kind = Literal["class", "method", "import", "loop", "recursion", "definition"]


class Routine(Frozen):
    """A method, function or constructor in the author's code."""

    id: str
    """Tells it from every other, overloads too."""
    name: str
    """Qualified, as in `shapes.Circle.area`."""
    file: str
    line: int


class Construct(Frozen):
    """One use of a class, a method, an import or a loop, or one definition of a class or a method.

    A language lists no recursion: that is worked out from `calls`.
    """

    kind: Kind
    names: tuple[str, ...]
    """Every qualified name that it goes by. A loop's is its keyword."""
    implied: tuple[str, ...] = ()
    """Names that it only has by inheritance or inference. No pattern with `*` fits these."""
    file: str
    line: int
    inside: str = ""
    """The id of the routine that holds it, if any."""
    own: bool = False
    """It names something that the author defined, which no rule forbids."""
    calls: tuple[str, ...] = ()
    """The ids of the routines that it may run."""


class Survey(Frozen):
    """The author's code, without their tests."""

    files: tuple[str, ...] = ()
    """Those that were read."""
    unreadable: tuple[str, ...] = ()
    routines: tuple[Routine, ...] = ()
    constructs: tuple[Construct, ...] = ()
