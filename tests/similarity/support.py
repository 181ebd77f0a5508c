"""Programs that were written apart, and ways to disguise them."""

import random
import re

from gradeline_pipeline import installed_tokenisers
from gradeline_similarity.comparison import Comparison

from benchmarks.similarity.speed import method


def methods(seed, count=3):
    chance = random.Random(seed)
    return "".join(method(chance) for _ in range(count))


def java(*bodies):
    return {"Meter.java": f"class Meter {{\n{''.join(bodies)}}}\n".encode()}


def renamed(text):
    return re.sub(r"\b(value|work|table)", r"my_\1", text)


def compare(submissions, base=None):
    return Comparison(submissions.items(), installed_tokenisers(), base)


def scores(submissions, base=None):
    return {pair.a + pair.b: pair.similarity for pair in compare(submissions, base).pairs()}
