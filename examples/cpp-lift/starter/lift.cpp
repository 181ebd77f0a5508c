#include "lift.h"

Lift::Lift(int floors) {}

void Lift::call(int floor) {}

bool Lift::move() {
    return false;
}

int Lift::floor() const {
    return 0;
}

int Lift::waiting() const {
    return 0;
}

int Lift::travelled() const {
    return 0;
}
