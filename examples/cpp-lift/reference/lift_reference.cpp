#include <catch2/catch_test_macros.hpp>
#include <stdexcept>
#include <vector>

#include "lift.h"

using Floors = std::vector<int>;

static Floors serve(Lift &lift, const Floors &calls) {
    for (int floor : calls) {
        lift.call(floor);
    }
    Floors stops;
    while (stops.size() <= calls.size() && lift.move()) {
        stops.push_back(lift.floor());
    }
    return stops;
}

TEST_CASE("a lift needs at least two floors") {
    CHECK_THROWS_AS(Lift(1), std::invalid_argument);
    CHECK_NOTHROW(Lift(2));
}

TEST_CASE("only floors that exist can call") {
    Lift lift(6);
    CHECK_THROWS_AS(lift.call(-1), std::out_of_range);
    CHECK_THROWS_AS(lift.call(6), std::out_of_range);
    CHECK_NOTHROW(lift.call(5));
}

TEST_CASE("the nearest call ahead comes first") {
    Lift lift(9);
    CHECK(serve(lift, {8, 2, 5}) == Floors{2, 5, 8});
}

TEST_CASE("a floor that calls twice is waiting once") {
    Lift lift(9);
    lift.call(4);
    lift.call(4);
    CHECK(lift.waiting() == 1);
}

TEST_CASE("a call from the lift's own floor is ignored") {
    Lift lift(9);
    serve(lift, {4});
    CHECK(serve(lift, {4}).empty());
}

TEST_CASE("a rising lift serves the calls above it before a nearer one below") {
    Lift lift(20);
    serve(lift, {6});
    CHECK(serve(lift, {5, 19, 11, 1}) == Floors{11, 19, 5, 1});
}

TEST_CASE("a descending lift serves the calls below it first") {
    Lift lift(20);
    serve(lift, {15});
    serve(lift, {10});
    CHECK(serve(lift, {11, 3}) == Floors{3, 11});
}

TEST_CASE("floors count as travelled in both directions") {
    Lift lift(9);
    serve(lift, {8});
    serve(lift, {3});
    CHECK(lift.travelled() == 13);
}
