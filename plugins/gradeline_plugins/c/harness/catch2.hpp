#include "short-chrono.hpp"
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#undef _GLIBCXX_CHRONO
