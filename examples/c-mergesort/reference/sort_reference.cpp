#include <gtest/gtest.h>

#include <vector>

#include "sort.h"

using Values = std::vector<int>;

static Values merged(Values values, int middle) {
    merge(values.data(), middle, values.size());
    return values;
}

static Values sorted(Values values) {
    mergesort(values.data(), values.size());
    return values;
}

// Hint: the next value may come from either half
TEST(Merge, Interleaved) { EXPECT_TRUE(merged({1, 4, 6, 2, 3, 7}, 3) == Values({1, 2, 3, 4, 6, 7})); }

// Hint: one half may run out long before the other
TEST(Merge, Uneven) { EXPECT_TRUE(merged({9, 1, 2, 3}, 1) == Values({1, 2, 3, 9})); }

// Hint: a single value is in order already
TEST(Mergesort, Single) { EXPECT_TRUE(sorted({5}) == Values({5})); }

// Hint: an odd count has halves of different lengths
TEST(Mergesort, Odd) { EXPECT_TRUE(sorted({5, 4, 3, 2, 1}) == Values({1, 2, 3, 4, 5})); }

// Hint: equal values are all kept
TEST(Mergesort, Equal) { EXPECT_TRUE(sorted({2, 1, 2, -1}) == Values({-1, 1, 2, 2})); }
