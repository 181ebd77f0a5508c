"""A submission of 3,000 lines with 200 tests, and its assignment, which has 200 more."""

from gradeline_sdk import Files

CLASSES = 20
METHODS = 10

SETTINGS = """\
title = "Generated"
points = 90
steps = [
    { use = "java.compile" },
    { use = "java.student-tests" },
    { use = "java.coverage" },
    { use = "java.reference-tests" },
    { use = "java.style", points = 10 },
]
"""

CLASS = """\
package sums;

/** Adds up multiples. */
public class Sums{part} {{
{members}}}
"""

METHOD = """\
    /** Adds up the multiples of {step}, as far as the limit. */
    public int by{step}(int limit) {{
        int total = 0;
        for (int value = 0; value {comparison} limit; value += {step}) {{
            total += value;
        }}
        return total;
    }}
"""

TEST_CLASS = """\
package sums;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Tests each sum. */
class Sums{part}{suffix} {{
{members}}}
"""

TEST = """\
    @Test
    void addsBy{step}() {{
        assertEquals({total}, new Sums{part}().by{step}({limit}));
    }}
"""


def assignment() -> Files:
    return {
        "assignment.toml": SETTINGS.encode(),
        **{f"solution/{path}": content for path, content in submission(faulty=False).items()},
        **_tests("reference", "ReferenceTest", multiples=7),
    }


def submission(faulty: bool) -> Files:
    """A faulty one stops one short in a method of each class."""
    files = _tests("src/test/java", "Test", multiples=3)
    for part in range(CLASSES):
        steps = _steps(part)
        members = "\n".join(
            METHOD.format(step=step, comparison="<" if faulty and step == steps[0] else "<=")
            for step in steps
        )
        source = CLASS.format(part=part, members=members)
        files[f"src/main/java/sums/Sums{part}.java"] = source.encode()
    return files


def _steps(part: int) -> range:
    return range(1 + part * METHODS, 1 + (part + 1) * METHODS)


def _tests(folder: str, suffix: str, multiples: int) -> dict[str, bytes]:
    files = {}
    for part in range(CLASSES):
        members = "\n".join(
            TEST.format(
                part=part, step=step, limit=step * multiples, total=step * sum(range(multiples + 1))
            )
            for step in _steps(part)
        )
        source = TEST_CLASS.format(part=part, suffix=suffix, members=members)
        files[f"{folder}/sums/Sums{part}{suffix}.java"] = source.encode()
    return files
