#include "lift.h"

#include <cstdlib>
#include <stdexcept>

Lift::Lift(int floors) : floors_(floors) {
    if (floors < 2) {
        throw std::invalid_argument("A lift needs at least two floors.");
    }
}

void Lift::call(int floor) {
    if (floor < 0 || floor >= floors_) {
        throw std::out_of_range("There is no such floor.");
    }
    if (floor != floor_) {
        calls_.insert(floor);
    }
}

bool Lift::move() {
    if (calls_.empty()) {
        return false;
    }
    auto next = calls_.upper_bound(floor_);
    if (next == calls_.end()) {
        rising_ = false;
    } else if (next == calls_.begin()) {
        rising_ = true;
    }
    if (!rising_) {
        --next;
    }
    travelled_ += std::abs(*next - floor_);
    floor_ = *next;
    calls_.erase(next);
    return true;
}

int Lift::waiting() const {
    return static_cast<int>(calls_.size());
}
