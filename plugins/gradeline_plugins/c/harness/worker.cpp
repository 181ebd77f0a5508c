// A worker is a fork in which tests run. It posts what happens on the board.
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "runner.hpp"

extern "C" void __sanitizer_set_death_callback(void (*)()) __attribute__((weak));

namespace gradeline {
namespace {

constexpr size_t ABSENT_BYTES = 65536;  // For each undefined symbol, as in linking.py.
pid_t worker;
char handler_stack[1 << 17];

// Tested code and death tests may fork, and their children have nothing to report.
bool is_worker() { return getpid() == worker; }

void tell(Say say) {
    if (!is_worker()) _exit(0);
    board->say = say;
    kill(getppid(), SIGUSR1);
    while (sem_wait(&board->heard) != 0) {}
}

void append(const std::string& text) {
    size_t bytes = std::min(text.size(), sizeof board->text - board->text_bytes);
    memcpy(board->text + board->text_bytes, text.data(), bytes);
    board->text_bytes += bytes;
}

void save_coverage() {
    static size_t bytes;
    if (!orders().measured || !is_worker()) return;
    bytes = board->coverage_bytes = 0;
    gradeline_write_coverage([](const void* data, unsigned size, void*) {
        if (bytes + size <= sizeof board->coverage) memcpy(board->coverage + bytes, data, size);
        bytes += size;
    });
    if (bytes <= sizeof board->coverage) board->coverage_bytes = bytes;
}

// A return address may belong to the line after its call, but the one that faulted is exact.
void save_stack(const void* exact) {
    if (!is_worker()) return;
    save_coverage();
    board->frame_count = backtrace(board->frames, std::size(board->frames));
    for (void*& frame : board->frames) frame = static_cast<char*>(frame) - (frame != exact);
}

void last_words() { save_stack(nullptr); }

const void* instruction(const mcontext_t& machine) {
#ifdef __x86_64__
    return reinterpret_cast<void*>(machine.gregs[REG_RIP]);
#else
    return reinterpret_cast<void*>(machine.pc);
#endif
}

void on_signal(int number, siginfo_t* info, void* context) {
    char* address = static_cast<char*>(info->si_addr);
    if (number == SIGSEGV && address >= gradeline_absent && address < gradeline_absent_end) {
        board->absent = (address - gradeline_absent) / ABSENT_BYTES;
    }
    save_stack(instruction(static_cast<ucontext_t*>(context)->uc_mcontext));
    signal(number, SIG_DFL);
    raise(number);
}

}  // namespace

void catch_crashes() {
    stack_t stack = {handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESETHAND;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU, SIGXFSZ}) {
        sigaction(number, &action, nullptr);
    }
}

void become_worker() {
    worker = getpid();
    mprotect(gradeline_absent, gradeline_absent_end - gradeline_absent, PROT_NONE);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    catch_crashes();
    atexit(last_words);
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(last_words);
}

void list(const std::vector<Test>& tests) {
    for (const Test& test : tests) {
        board->text_bytes = 0;
        append(test.group + '\0' + test.file + '\0' + std::to_string(test.line) + '\0' + test.name);
        board->status = test.disabled ? Status::skipped : Status::passed;
        tell(Say::listed);
    }
    board->text_bytes = 0;
    tell(Say::all_listed);
}

void start(size_t test) {
    board->test = test;
    tell(Say::started);
}

void note(const std::string& message, const char* file, size_t line) {
    append(std::string(file ? file : "") + '\0' + std::to_string(line) + '\0' + message + '\0');
}

void finish(Status status) {
    std::cout.flush();
    fflush(stdout);
    save_coverage();
    board->status = status;
    tell(Say::finished);
}

}  // namespace gradeline
