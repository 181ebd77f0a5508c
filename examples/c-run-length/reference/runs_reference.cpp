#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "runs.h"

static std::string encoded(const char *text) {
    char *code = encode(text);
    std::string copy = code;
    free(code);
    return copy;
}

// Hint: a run ends where the character changes
TEST(RunLength, Changes) {
    EXPECT_EQ(run_length("aab"), 2);
    EXPECT_EQ(run_length("abb"), 1);
}

// Hint: no run is longer than nine
TEST(RunLength, Longest) {
    EXPECT_EQ(run_length("zzzzzzzzzzz"), LONGEST_RUN);
}

// Hint: an empty text has an empty code
TEST(Encode, Empty) {
    EXPECT_EQ(encoded(""), "");
}

// Hint: each run is its length and then its character
// Weight: 2
TEST(Encode, Runs) {
    EXPECT_EQ(encoded("aaabbbb  "), "3a4b2 ");
}

// Hint: a long stretch is split, the full runs first
TEST(Encode, Long) {
    EXPECT_EQ(encoded(std::string(20, 'x').c_str()), "9x9x2x");
}

// Hint: the code may be twice as long as the text, and needs its final \0 too
TEST(Encode, NoRepeats) {
    EXPECT_EQ(encoded("abcd"), "1a1b1c1d");
}

// Hint: a run's character may itself be a digit
TEST(DecodedLength, Digits) {
    EXPECT_EQ(decoded_length("3792"), 12);
}

// Hint: no run has length zero
TEST(DecodedLength, Zero) {
    EXPECT_EQ(decoded_length("2a0b"), -1);
}

// Hint: a code can't end in the middle of a run
TEST(DecodedLength, CutShort) {
    EXPECT_EQ(decoded_length("2a5"), -1);
}
