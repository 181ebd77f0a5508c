#pragma once

class Lift {
public:
    explicit Lift(int floors);
    void call(int floor);
    bool move();
    int floor() const;
    int waiting() const;
    int travelled() const;
};
