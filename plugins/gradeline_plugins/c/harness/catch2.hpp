#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
