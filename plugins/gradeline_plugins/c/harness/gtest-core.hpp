// GoogleTest without matchers, death tests and parameterised tests. A precompiled header leaves
// its templates to be instantiated in every compilation, and two thirds of them come from these.
#define GOOGLETEST_INCLUDE_GTEST_GTEST_DEATH_TEST_H_
#define GOOGLETEST_INCLUDE_GTEST_GTEST_MATCHERS_H_
#define GOOGLETEST_INCLUDE_GTEST_GTEST_PARAM_TEST_H_

// What they would have included, on which a test may rely.
#include <atomic>
#include <cassert>
#include <functional>
#include <iterator>
#include <map>
#include <unordered_map>
#include <utility>

namespace testing::internal {
class DefaultDeathTestFactory;
class ParameterizedTestSuiteRegistry;
template <class>
class ParameterizedTestFactory;
}  // namespace testing::internal

#include <gtest/gtest.h>
