"""Random input for a program, from declarations that are known to be possible."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ..files import Files, digest
from ..steps import Options
from . import drawing
from .declarations import MAX_LENGTH, Input, exact

PLACEHOLDER = re.compile(r"\{(\w+)(\.\w+)?\}")
Extreme = Literal["shortest", "longest"] | None


class Generated(NamedTuple):
    input: str
    arguments: tuple[str, ...]


class InputOptions(Options):
    inputs: tuple[Input, ...] = ()
    """The values to generate, in order."""
    format: str | None = None
    """The standard input, with `{NAME}` and `{NAME.length}`. By default, each input on a line."""
    arguments: tuple[str, ...] = ()
    """The command line, with the same placeholders."""
    seed: Annotated[int, Field(ge=0, lt=2**53)] | Literal["submission"] = 1
    """The same seed gives the same inputs. With `submission`, it comes from the student's files."""

    def seed_for(self, files: Files) -> int:
        return int(digest(files)[:12], 16) if self.seed == "submission" else self.seed

    def most_bytes(self, given: Mapping[str, int]) -> int:
        """The size of the longest case. Raises ValueError unless every case can be generated.

        `given` has the integers that the step itself supplies.
        """
        earlier: dict[str, Input] = {}
        counts: dict[str, int] = {}
        for input in self.inputs:
            if input.name in earlier or input.name in given:
                raise ValueError(f"The name {input.name} is taken. Give that input another.")
            counts[input.name] = _lengths(input, earlier, given)[-1]
            _check_room(input, earlier, counts)
            earlier[input.name] = input
        total = 0
        for name, part in PLACEHOLDER.findall(" ".join([self._format, *self.arguments])):
            if name not in earlier and name not in given:
                raise ValueError(
                    f"{{{name}}} is none of the inputs: {', '.join([*given, *earlier])}."
                )
            if part and (part != ".length" or name in given or not _has_length(earlier[name])):
                raise ValueError(
                    f"{{{name}{part}}} can't be used. Arrays and strings have .length."
                )
            total += 20 if part or name in given else counts[name] * _width(earlier[name])
        if not total:
            raise ValueError("The program would be given nothing that varies. Declare `inputs`.")
        return total + len(self._format)

    def generate(self, seed: str, given: Mapping[str, int], extreme: Extreme = None) -> Generated:
        """With `extreme`, every array is as short or as long as it may be."""
        declared = {input.name: input for input in self.inputs}
        integers = dict(given)
        values = {name: [str(number)] for name, number in given.items()}
        for input in self.inputs:
            random = Random(f"{seed}:{input.name}")
            lengths = _lengths(input, {}, integers)
            count = _pick(random, lengths, extreme)
            avoided = [text for name in input.distinct_from for text in values[name]]
            is_length = any(other.length == input.name for other in self.inputs)
            values[input.name] = _draw(
                random, input, count, avoided, extreme if is_length else None
            )
            if is_length:
                integers[input.name] = int(values[input.name][0])

        def filled(found: re.Match[str]) -> str:
            input, own = declared.get(found[1]), values[found[1]]
            if input and found[2]:
                return str(len(own if input.is_array else own[0]))
            return input.joined(own) if input else own[0]

        text, *words = (PLACEHOLDER.sub(filled, it) for it in (self._format, *self.arguments))
        return Generated(text + "\n" * (self._format[-1:] not in ("", "\n")), tuple(words))

    @property
    def _format(self) -> str:
        if self.format is not None:
            return self.format
        return "" if self.arguments else "".join(f"{{{it.name}}}\n" for it in self.inputs)


def _pick(random: Random, choices: range, extreme: Extreme) -> int:
    return random.choice(choices) if extreme is None else choices[-(extreme == "longest")]


def _draw(
    random: Random, input: Input, count: int, avoided: list[str], extreme: Extreme
) -> list[str]:
    descending = input.sorted == "descending"
    if input.type == "string":
        texts = drawing.strings(random, input, count, avoided)
        return texts if input.sorted == "no" else sorted(texts, reverse=descending)
    if extreme and not avoided and input.sign != "non-zero":
        return [str(input.bounds[extreme == "longest"])]
    units = drawing.numbers(random, input, count, map(Fraction, avoided))
    ordered = units if input.sorted == "no" else sorted(units, reverse=descending)
    return [drawing.printed(input, each) for each in ordered]


def _lengths(input: Input, earlier: Mapping[str, Input], given: Mapping[str, int]) -> range:
    """How many values it may have."""
    if input.max_length is not None:
        fewest = min(1, input.max_length) if input.min_length is None else input.min_length
        return range(fewest, input.max_length + 1)
    if not isinstance(input.length, str) or input.length in given:
        count = given[input.length] if isinstance(input.length, str) else input.length
        return range(1, 2) if count is None else range(count, count + 1)
    source = earlier.get(input.length)
    if source is None or source.type != "integer" or source.is_array:
        raise ValueError(
            f"The length of {input.name}, {input.length}, is no earlier, single integer."
        )
    fewest, most = source.bounds
    if fewest < 0 or most > MAX_LENGTH:
        raise ValueError(
            f"{source.name} is the length of {input.name}, so keep it from 0 to {MAX_LENGTH}."
        )
    return range(fewest, most + 1)


def _check_room(input: Input, earlier: Mapping[str, Input], counts: Mapping[str, int]) -> None:
    """There must be enough values, whichever the earlier inputs take."""
    room = input.capacity
    for name in input.distinct_from:
        other = earlier.get(name)
        if other is None or (other.type == "string") != (input.type == "string"):
            kind = "string" if input.type == "string" else "number"
            raise ValueError(f"{input.name} is to differ from {name}, which is no earlier {kind}.")
        room -= _barred(input, other, counts[name])
    count = counts[input.name]
    if room < ((count - 1) * input.gap + 1 if input.distinct else min(count, 1)):
        wanted = f"{count} distinct values" if input.distinct else "a value"
        apart = f", {input.epsilon:g} apart" if input.epsilon else ""
        beside = f" beside those of {', '.join(input.distinct_from)}" if input.distinct_from else ""
        raise ValueError(
            f"{input.name} doesn't always have room for {wanted}{apart}{beside}. Widen its range."
        )


def _barred(input: Input, other: Input, count: int) -> int:
    """The most of an input's values that so many of another's can rule out."""
    if input.type == "string":
        return min(count, other.capacity)
    reach = exact(input.epsilon) / input.unit
    low, high = (bound * other.unit / input.unit for bound in other.bounds)
    first = max(input.bounds[0], math.floor(low - reach) + 1 if reach else math.ceil(low))
    last = min(input.bounds[1], math.ceil(high + reach) - 1 if reach else math.floor(high))
    each = 2 * input.gap - (other.unit % input.unit == 0) if reach else 1
    return min(count * each, max(last - first + 1, 0))


def _has_length(input: Input) -> bool:
    return input.is_array or input.type == "string"


def _width(input: Input) -> int:
    if input.type == "string":
        widest = input.characters[-1] * max(len(letter.encode()) for letter in input.letters)
    else:
        widest = max(len(drawing.printed(input, bound)) for bound in input.bounds)
    return widest + len(input.joined(["", ""]).encode())
