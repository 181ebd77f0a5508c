// Seeds the random numbers that a program leaves to the clock or the system. The linker sends the
// program's calls here, by --wrap.
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

enum { NEAR_SECONDS = 65536 };  // Programs mix their process's number into the time.

void __real_srand(unsigned);
void __real_srandom(unsigned);
void __real_srand48(long);

static uint64_t state = 1;

// SplitMix64.
static uint32_t next(void) {
    uint64_t mixed = __atomic_add_fetch(&state, 0x9E3779B97F4A7C15u, __ATOMIC_RELAXED);
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBu;
    return (mixed ^ mixed >> 31) >> 32;
}

// Without the variable, rand() starts as C says it does: as if seeded with 1.
__attribute__((constructor(101))) static void start(void) {
    const char* given = getenv("GRADELINE_SEED");
    if (given) __real_srandom(state = strtoul(given, NULL, 10));
}

static long unclocked(long seed) {
    return labs((int32_t)((uint32_t)seed - (uint32_t)time(NULL))) < NEAR_SECONDS ? next() : seed;
}

void __wrap_srand(unsigned seed) { __real_srand(unclocked(seed)); }
void __wrap_srandom(unsigned seed) { __real_srandom(unclocked(seed)); }
void __wrap_srand48(long seed) { __real_srand48(unclocked(seed)); }

long __wrap_getrandom(unsigned char* bytes, size_t count, unsigned flags) {
    for (size_t at = 0; at < count; at++) bytes[at] = next();
    return count;
}

// std::random_device::_M_getval
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void* device) { return next(); }
