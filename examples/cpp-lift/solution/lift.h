#pragma once

#include <set>

class Lift {
public:
    explicit Lift(int floors);
    void call(int floor);
    bool move();
    int floor() const { return floor_; }
    int waiting() const;
    int travelled() const { return travelled_; }

private:
    int floors_;
    int floor_ = 0;
    int travelled_ = 0;
    bool rising_ = true;
    std::set<int> calls_;
};
