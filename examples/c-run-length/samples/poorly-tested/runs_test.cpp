#include <gtest/gtest.h>

#include "runs.h"

TEST(RunLength, StopsAtAnotherCharacter) {
    EXPECT_EQ(run_length("WWWB"), 3);
}
