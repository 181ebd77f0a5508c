#include "short-chrono.hpp"
#include <catch2/catch_all.hpp>
#undef _GLIBCXX_CHRONO
