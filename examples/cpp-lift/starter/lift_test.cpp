#include <catch2/catch_test_macros.hpp>
#include <stdexcept>

#include "lift.h"

TEST_CASE("it goes to a floor that calls") {
    Lift lift(10);
    lift.call(3);
    REQUIRE(lift.move());
    CHECK(lift.floor() == 3);
}
