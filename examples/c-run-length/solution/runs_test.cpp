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

TEST(RunLength, StopsAtAnotherCharacter) {
    EXPECT_EQ(run_length("WWWB"), 3);
}

TEST(RunLength, IsZeroForEmptyText) {
    EXPECT_EQ(run_length(""), 0);
}

TEST(Encode, SplitsLongStretches) {
    EXPECT_EQ(encoded("WWWWWWWWWWWW"), "9W3W");
}

TEST(Encode, MayDoubleTheLength) {
    EXPECT_EQ(encoded("WBW"), "1W1B1W");
}

TEST(DecodedLength, AddsUpTheRuns) {
    EXPECT_EQ(decoded_length("4W2B1W"), 7);
}

TEST(DecodedLength, RefusesWhatIsNoRun) {
    EXPECT_EQ(decoded_length("WW"), -1);
    EXPECT_EQ(decoded_length("+W"), -1);
    EXPECT_EQ(decoded_length("4W2"), -1);
}
