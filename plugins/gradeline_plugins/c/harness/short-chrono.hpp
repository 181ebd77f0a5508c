// Clocks and durations stand in for all of <chrono>, until the includer undefines the guard.
// In C++20 the rest brings <format>, whose templates every test would then spend 0.3 s on.
#include <bits/chrono.h>
#define _GLIBCXX_CHRONO
