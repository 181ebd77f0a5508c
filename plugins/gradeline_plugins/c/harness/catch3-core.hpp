#include "short-chrono.hpp"
#include <catch2/catch_test_macros.hpp>

// What most tests, and the code that they test, go on to include.
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <stdexcept>
#include <vector>
#undef _GLIBCXX_CHRONO
