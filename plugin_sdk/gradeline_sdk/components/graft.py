"""Makes the variant of the model solution that has one function of the student's."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..files import Files
from ..host import Project
from ..variants import Piece, Variant
from .code import Code, place_of, stem
from .definitions import NAME, ComponentSyntax, Definition
from .moving import placed, renamed_in


@dataclass
class _Edits:
    """Changes to one of the model's files."""

    cuts: list[Definition] = field(default_factory=list)
    additions: dict[int, list[str]] = field(default_factory=dict)

    def applied(self, text: str) -> Iterator[Piece]:
        at = 0
        for offset in sorted({*self.additions, *(cut.start for cut in self.cuts)}):
            yield Piece(text=text[at:offset])
            yield from (Piece(text=added) for added in self.additions.get(offset, ()))
            at = max(at, offset, *(cut.end for cut in self.cuts if cut.start == offset))
        yield Piece(text=text[at:])


@dataclass(frozen=True, kw_only=True)
class Graft:
    syntax: ComponentSyntax
    project: Project
    """The model solution, less its tests."""
    model: Code
    targets: Sequence[Definition]
    """The model's versions of the function."""
    tested: Collection[str]
    """Every name in the tests."""

    def rewritten(self, texts: Sequence[str]) -> Variant:
        """The model, with another text for each of its versions of the function."""
        additions = {it.start: [text] for it, text in zip(self.targets, texts, strict=True)}
        return self._variant({self.targets[0].file: _Edits(list(self.targets), additions)})

    def grafted(self, student: Code, own: Sequence[Definition], lent: Collection[str]) -> Variant:
        """The model with the student's versions, and all of theirs that those need."""
        unused = self._unused(lent)
        kept = [it for it in self.model.definitions if not any(cut.holds(it) for cut in unused)]
        taken = self._needed(student, own, kept, lent)
        # The model's other functions are out of reach, even for a student who has none so named.
        names = {it.name for it in kept if it.kind == "function"}
        withheld = names - {*lent, *(it.name for it in kept if it.kind == "class")}
        brought = {it.name for it in taken if it.kind not in ("import", "prototype")}
        defined = {it.name for it in kept if it.kind not in ("import", "prototype")}
        renamed = (withheld | (brought & defined)) - {own[0].name}
        edits = {it.file: _Edits() for it in unused}
        for each in unused:
            edits[each.file].cuts.append(each)
        additions = edits[self.targets[0].file].additions
        moved = {}
        for each in taken:
            # `int a, b;` may be needed for one name, and must not define the model's other again.
            spare = {it.name for it in student.definitions if it.holds(each) and each.holds(it)}
            spare = set() if each.kind == "import" else (spare - brought) & defined
            moved[each.file, each.start] = self._renamed(each, renamed | spare)
        for offset, text in placed(self.syntax, self.model, self.targets[0], list(moved.values())):
            additions.setdefault(offset, []).append(text)
        return self._variant(edits).replaced(self._modules(student, taken))

    def _variant(self, edits: Mapping[str, _Edits]) -> Variant:
        variant = Variant(project=self.project).replaced(
            {it: self.project.own[it] for it in self.model.texts}
        )
        for path, changes in edits.items():
            variant = variant.spliced(path, changes.applied(self.model.texts[path]))
        return variant.concealed()

    def _unused(self, lent: Collection[str]) -> list[Definition]:
        """The model's versions, and whatever only they need. No student's code can reach those."""
        gone, name = list(self.targets), self.targets[0].name
        while True:
            rest = [it for it in self.model.definitions if not any(cut.holds(it) for cut in gone)]
            users = [it for it in rest if it.kind in ("function", "value")]
            names = {
                it.name
                for it in users
                if it.name not in {name, *lent, *self.tested}
                and any(it.name in cut.words for cut in gone)
                and not any(it.name in other.words for other in users if other.name != it.name)
            } - {it.name for it in rest if it.kind == "class"}
            if not names:
                return gone
            gone += [it for it in rest if it.name in names and it.kind != "import"]

    def _needed(
        self,
        student: Code,
        own: Sequence[Definition],
        kept: Sequence[Definition],
        lent: Collection[str],
    ) -> list[Definition]:
        """In the order of the student's text, headers first."""
        shared = {
            (it.name, it.signature)
            for it in kept
            if it.kind in ("class", "value") or (it.kind != "import" and it.name in lent)
        }
        # Constructors are named after their class, and a function needs no import in its own file.
        settled = {it.name for it in kept if it.kind == "class"} | {own[0].name}
        at_hand = {it.name for it in kept if it.name in lent and it.file == self.targets[0].file}
        owners = {"", own[0].owner, *(it.owner for it in self.model.definitions)}
        offered = [
            it
            for it in student.definitions
            if (self.syntax.prototype or it.file == own[0].file)
            and it.kind != "prototype"
            and it.owner in owners
            and (it.name, it.signature) not in shared
            and it.name not in (settled | at_hand if it.kind == "import" else settled)
            and not any(it.holds(target) for target in own)
        ]
        taken = [*own, *(it for it in offered if not it.name and it.kind == "import")]
        words: set[str] = set()
        while more := {word for it in taken for word in it.words} - words:
            words |= more
            taken += [it for it in offered if it.name in more]
        return sorted(taken, key=lambda it: (not it.file.endswith(".h"), it.file, it.start))

    def _renamed(self, definition: Definition, names: Collection[str]) -> Definition:
        places = {part for it in self.model.definitions for part in place_of(it).split(".")}
        return renamed_in(definition, names, places | {"this", "self", "cls"})

    def _modules(self, student: Code, taken: Sequence[Definition]) -> Files:
        """The student's files that the model lacks, and that their function leads to."""
        known = set() if self.syntax.prototype else set(map(stem, self.model.texts))
        others = {
            path: text for path, text in student.texts.items() if known and stem(path) not in known
        }
        others.pop(taken[0].file, None)
        words, files = {word for it in taken for word in it.words}, {}
        while named := [path for path in others if stem(path) in words]:
            for path in named:
                files[path] = (text := others.pop(path)).encode()
                words.update(NAME.findall(text))
        return files
