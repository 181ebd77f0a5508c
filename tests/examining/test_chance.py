"""Unseeded random numbers are the same in every grading, and others under another seed."""

import re

import pytest

from tests.examining.support import assignment_of, encoded

JAVA = {
    "Dice.java": """
        import java.util.*;
        import java.util.concurrent.ThreadLocalRandom;
        import java.util.function.*;
        public class Dice {
            static final Random KEPT = new Random();
            static String roll() {
                var cards = new ArrayList<>(List.of("abcdefghijklmnop".split("")));
                Collections.shuffle(cards);
                DoubleSupplier reference = Math::random;
                Supplier<Random> maker = Random::new;
                ThreadLocalRandom local = ThreadLocalRandom.current();
                return "<" + KEPT.nextInt() + " " + Math.random() + " " + String.join("", cards)
                    + " " + new Random(System.currentTimeMillis()).nextInt()
                    + " " + reference.getAsDouble() + " " + maker.get().nextInt()
                    + " " + local.nextInt(5, 1 << 30) + " " + new SplittableRandom().nextInt()
                    + " " + UUID.randomUUID() + " " + new java.security.SecureRandom().nextInt()
                    + " " + new Random(42).nextInt() + ">";
            }
            public static void main(String[] arguments) { System.out.println(roll()); }
        }""",
    "DiceTest.java": """
        class DiceTest {
            @org.junit.jupiter.api.Test void shows() { throw new AssertionError(Dice.roll()); }
        }""",
}
PYTHON = {
    "dice.py": """
        import random, secrets, time, uuid
        KEPT = random.random()
        def roll():
            numbers = [KEPT, random.random(), random.Random().random(), uuid.uuid4()]
            numbers += [secrets.token_hex(8), random.Random(time.time()).random()]
            random.seed()
            numbers += [random.random(), random.Random(42).randrange(10**9)]
            return f"<{' '.join(map(str, numbers))}>"
        if __name__ == "__main__":
            print(roll())""",
    "test_dice.py": "import dice\ndef test_shows():\n    raise AssertionError(dice.roll())",
}
C = {
    "dice.c": """
        #include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        #include <unistd.h>
        const char* roll(void) {
            static char text[99];
            int first = rand();
            srand(time(NULL) ^ getpid());
            int second = rand();
            srand(42);
            sprintf(text, "<%d %d %d>", first, second, rand());
            return text;
        }
        int main(void) { puts(roll()); }""",
    "dice_test.cpp": """
        #include <gtest/gtest.h>
        extern "C" const char* roll(void);
        TEST(Dice, Shows) { FAIL() << roll(); }""",
}


@pytest.mark.parametrize(
    ("language", "files", "seeded"),
    [("java", JAVA, "-1170105035"), ("python", PYTHON, "686579303"), ("c", C, "71876166")],
)
def test_a_submission_always_draws_the_same_numbers(rehearser, language, files, seeded):
    steps = [f"{language}.compile", f"{language}.student-tests", "io.tests"]
    assignment = assignment_of(steps, {"reference/one.in": "", "reference/one.out": "?"})

    def drawn(variables):
        result = rehearser.grade(assignment, encoded(files), variables)
        assert result.status == "graded", result.message
        texts = [f"{step.tests[0].message} {step.tests[0].output}" for step in result.steps[1:]]
        return [re.search(r"<(-?\d.*?)>", text)[1].split() for text in texts]

    first, again, other = drawn({}), drawn({}), drawn({"GRADELINE_SEED": "7"})
    assert first == again
    for usual, changed in zip(first, other, strict=True):
        assert usual.pop() == changed.pop() == seeded
        assert [it for it in usual if it in changed] == []
