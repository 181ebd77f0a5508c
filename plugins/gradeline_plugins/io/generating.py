"""Turns declared inputs into cases, whose answers the model solution is to give."""

from collections.abc import Iterable, Mapping

from gradeline_sdk import Comparer, InputOptions

from .cases import Cases, read_cases
from .options import CaseOptions, IoOptions, RunOptions

MAX_INPUT_MB = 16


class GeneratingOptions(InputOptions, RunOptions):
    tests: str = "reference"
    """The assignment's folder that holds the checker, if there is one."""

    def check(self, runs: Iterable[Mapping[str, int]]) -> None:
        """Raises ValueError unless there can be a case for each set of given integers."""
        if self.compare == Comparer.PATTERN:
            raise ValueError("The model solution prints no patterns. Choose another `compare`.")
        if (megabytes := sum(map(self.most_bytes, runs)) / 2**20) > MAX_INPUT_MB:
            raise ValueError(
                f"The inputs could take {megabytes:,.0f} MB in all. The most is {MAX_INPUT_MB}."
            )

    @property
    def io(self) -> IoOptions:
        """The same, as the options of `io.tests`."""
        shared = self.model_dump(include={"tests", *RunOptions.model_fields})
        return IoOptions(**shared, expected="model")

    def cases(self, generated: Mapping[str, tuple[str, tuple[str, ...]]], hint: str) -> Cases:
        """From each one's name, input and arguments."""
        tables = {
            name: CaseOptions(input=text, arguments=words, hint=hint)
            for name, (text, words) in generated.items()
        }
        return read_cases({}, self.io.model_copy(update={"cases": tables}))
