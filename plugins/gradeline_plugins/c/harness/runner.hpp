// What the monitor, its workers and the adapter of a test framework share.
#pragma once

#include <semaphore.h>

#include <cstddef>
#include <string>
#include <vector>

namespace gradeline {

enum class Status { passed, failed, error, skipped };
enum class Say { nothing, listed, all_listed, started, finished };

// Memory that a worker shares with the monitor. No descriptor carries a verdict, so nothing that
// the tested code prints can be taken for one.
struct Board {
    sem_t heard;
    volatile Say say;
    size_t test;
    Status status;
    long absent;  // The number of the undefined symbol that was touched, or -1.
    size_t text_bytes;
    char text[4096];
    int frame_count;
    void* frames[48];
    size_t coverage_bytes;
    char coverage[8 << 20];
};

struct Test {
    std::string file;
    size_t line;
    std::string group;
    std::string name;
    bool disabled;
};

// A worker's orders, which it inherits from the monitor.
struct Orders {
    bool listing;
    bool measured;
    bool own_main;
    std::vector<size_t> tests;
};

extern Board* board;
Orders& orders();

// worker.cpp
void become_worker();
void catch_crashes();
void list(const std::vector<Test>& tests);
void start(size_t test);
void note(const std::string& message, const char* file, size_t line);
void finish(Status status);

}  // namespace gradeline

extern "C" {
using gradeline_main_function = int (*)(int, char**);

// The adapter. It lists the tests, or runs those in the orders.
void gradeline_run(int argc, char** argv, gradeline_main_function own_main);

// entry.c, which is linked into each executable.
void gradeline_write_coverage(void (*write)(const void*, unsigned, void*));
extern char gradeline_absent[] __attribute__((weak));
extern char gradeline_absent_end[] __attribute__((weak));
}
