#include <catch2/catch_test_macros.hpp>
#include <stdexcept>

#include "lift.h"

TEST_CASE("it goes to a floor that calls") {
    Lift lift(10);
    lift.call(3);
    REQUIRE(lift.move());
    CHECK(lift.floor() == 3);
}

TEST_CASE("it needs two floors") {
    CHECK_THROWS_AS(Lift(1), std::invalid_argument);
}

TEST_CASE("it refuses a floor that isn't there") {
    Lift lift(10);
    CHECK_THROWS_AS(lift.call(10), std::out_of_range);
}

TEST_CASE("it stays put without calls") {
    Lift lift(10);
    lift.call(0);
    CHECK(lift.waiting() == 0);
    CHECK_FALSE(lift.move());
}

TEST_CASE("it turns round at the last call") {
    Lift lift(10);
    lift.call(7);
    lift.move();
    lift.call(2);
    lift.move();
    CHECK(lift.floor() == 2);
    CHECK(lift.travelled() == 12);
}
