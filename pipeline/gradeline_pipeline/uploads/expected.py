"""What an assignment expects of an upload."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from gradeline_sdk import Files, matches

from .paths import name_of, shared_ending


@dataclass(frozen=True, kw_only=True)
class Expected:
    required: tuple[str, ...] = ()
    provided: Files = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    """These three are the patterns from the plugins' `[files]`."""
    ignored: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()

    def is_source(self, path: str) -> bool:
        return matches(path, self.sources)

    def copies(self, required: str, paths: Iterable[str]) -> list[str]:
        """The paths that stand for a required file, at any depth and in any letter case."""
        agreement = {path: shared_ending(path, required) for path in paths}
        whole = [path for path, names in agreement.items() if names > required.count("/")]
        if whole or sum(name_of(other) == name_of(required) for other in self.required) > 1:
            return whole
        return [path for path, names in agreement.items() if names]

    def own(self, files: Files) -> dict[str, bytes]:
        """The files, less the copies of provided ones."""
        namesakes: dict[str, list[str]] = {}
        for path in files:
            namesakes.setdefault(name_of(path), []).append(path)
        replaced = set()
        for provided, content in self.provided.items():
            agreement = {
                path: shared_ending(path, provided) for path in namesakes.get(name_of(provided), ())
            }
            for path, names in agreement.items():
                # Empty files only mark their folders, and many folders have one of that name.
                is_copy = names == max(agreement.values()) or files[path] == content
                if path == provided or (is_copy and content and files[path]):
                    replaced.add(path)
        return {path: content for path, content in files.items() if path not in replaced}

    def work(self, files: Files) -> list[str]:
        """The student's own sources and required files."""
        required = {name_of(path) for path in self.required}
        return [
            path for path in self.own(files) if self.is_source(path) or name_of(path) in required
        ]

    def has_code(self, files: Files) -> bool:
        return any(map(self.is_source, self.own(files)))
