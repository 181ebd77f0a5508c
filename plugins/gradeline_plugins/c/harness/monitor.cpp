// The monitor speaks the SDK's suite protocol. It takes over the process while this library is
// being loaded, before any static initialiser of the tested code, so each fork starts afresh.
//
// Tests are known by number, and all text is hexadecimal: runs.py makes sense of both.
#include <execinfo.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "runner.hpp"

namespace gradeline {

Board* board;

Orders& orders() {
    static Orders* given = new Orders();
    return *given;
}

namespace {

using std::string;
using std::to_string;

constexpr size_t KEPT_BYTES = 4096;  // Of both the start and the end of a test's output.
constexpr size_t FLOOD_BYTES = 8 << 20;
constexpr int LAST_WORDS_MS = 4000;
const char* const STATUSES[] = {"passed", "failed", "error", "skipped"};
const char* const START = "start";  // Stands for all that happens before the tests are known.

string hex(const char* data, size_t bytes) {
    string text;
    for (size_t at = 0; at < bytes; at++) {
        text += "0123456789abcdef"[data[at] >> 4 & 15];
        text += "0123456789abcdef"[data[at] & 15];
    }
    return text;
}

string field(const char* name, const string& value) {
    return string("\"") + name + "\":\"" + value + "\",";
}

class Monitor {
public:
    // Returns only in a worker.
    void run() {
        prepare();
        if (done == std::set<string>{START}) conclude();
        emit("planned", R"("tests":[{"id":"start","name":"","expands":true}],)");
        begin(START);
        orders().listing = true;
        if (fork_worker()) return;
        follow();
        if (!all_listed) conclude();
        orders().listing = false;
        while (!(orders().tests = next_batch()).empty()) {
            begin(to_string(orders().tests[0]));
            if (fork_worker()) return;
            follow();
            // The tests' own main may have run others instead.
            string first = to_string(orders().tests[0]);
            if (!done.count(first)) running = first, end("error", field("message", "ended"));
        }
        conclude();
    }

private:
    char token[64] = {};
    std::set<string> done, request;
    std::vector<string> groups;
    std::vector<size_t> disabled;
    string planned, running, head, tail;
    string worker_name;  // Its first test. Its coverage adds up, so only the last report counts.
    size_t printed = 0;
    bool all_listed = false;
    int signals = -1, output = -1, exit_code = 0;
    pid_t worker = 0;
    sigset_t usual_mask;

    // The order has no string with a quote in it, and its keys are token, done and request.
    void read_order() {
        string word, key;
        bool quoted = false;
        size_t token_bytes = 0;
        for (char next; read(0, &next, 1) == 1 && next != '\n';) {
            if (next == '"') {
                quoted = !quoted;
            } else if (quoted && key == "token" && token_bytes < 32) {
                token[token_bytes++] = next;
            } else if (quoted) {
                word += next;
            } else if (!word.empty()) {
                if (next == ':') key = word;
                else (key == "done" ? done : request).insert(word);
                word.clear();
            }
        }
    }

    void prepare() {
        read_order();
        prctl(PR_SET_DUMPABLE, 0);
        orders().measured = request.count("measured");
        orders().own_main = request.count("own-main");
        int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
        board = static_cast<Board*>(mmap(0, sizeof(Board), PROT_READ | PROT_WRITE, flags, -1, 0));
        backtrace(board->frames, 1);  // The first call loads a library, which a handler can't.
        sigset_t awaited;
        sigemptyset(&awaited);
        sigaddset(&awaited, SIGUSR1);
        sigaddset(&awaited, SIGCHLD);
        sigprocmask(SIG_BLOCK, &awaited, &usual_mask);
        signals = signalfd(-1, &awaited, SFD_NONBLOCK);
    }

    void emit(const char* event, const string& fields = "") {
        string line = "{" + fields + "\"event\":\"" + event + "\"}\n";
        write(1, token, strlen(token));
        for (size_t at = 0; at < line.size();) {
            ssize_t written = write(1, line.data() + at, line.size() - at);
            if (written <= 0) _exit(1);
            at += written;
        }
    }

    [[noreturn]] void conclude() {
        emit("done");
        _exit(0);
    }

    // A check of the assignment may ask for another order than the tests' own.
    std::vector<size_t> in_order() {
        std::vector<size_t> tests(groups.size());
        const char* asked = getenv("GRADELINE_ORDER");
        bool reversed = asked && !strcmp(asked, "reversed");
        unsigned seed = asked ? atoi(asked) : 0;
        for (size_t at = 0; at < tests.size(); at++) {
            tests[at] = reversed ? tests.size() - 1 - at : at;
            if (asked && !reversed) std::swap(tests[at], tests[rand_r(&seed) % (at + 1)]);
        }
        return tests;
    }

    std::vector<size_t> next_batch() {
        std::vector<size_t> batch;
        for (size_t test : in_order()) {
            if (done.count(to_string(test))) continue;
            bool shares = batch.empty() || !request.count("isolated") ||
                          (groups[test] == groups[batch[0]] && request.count("=" + groups[test]));
            if (shares) batch.push_back(test);
        }
        return batch;
    }

    void begin(const string& id) {
        if (running != id) emit("started", field("id", running = id));
    }

    bool fork_worker() {
        int ends[2];
        if (pipe(ends) != 0) _exit(1);
        sem_init(&board->heard, 1, 0);
        board->say = Say::nothing;
        board->coverage_bytes = 0;
        clear();
        if ((worker = fork()) < 0) _exit(1);
        if (worker == 0) {
            explicit_bzero(token, sizeof token);
            setpgid(0, 0);
            int nothing = open("/dev/null", O_RDONLY);
            dup2(nothing, 0);
            dup2(ends[1], 1);
            dup2(ends[1], 2);
            for (int fd : {nothing, signals, ends[0], ends[1]}) close(fd);
            prctl(PR_SET_DUMPABLE, 1);
            sigprocmask(SIG_SETMASK, &usual_mask, nullptr);
            become_worker();
            return true;
        }
        worker_name = running;
        close(ends[1]);
        fcntl(output = ends[0], F_SETFL, O_NONBLOCK);
        return false;
    }

    void clear() {
        board->text_bytes = board->frame_count = printed = exit_code = 0;
        board->absent = -1;
        head.clear();
        tail.clear();
    }

    // Follows a worker to its end, which is blamed on the test that it had not finished.
    void follow() {
        for (bool ended = false; !ended;) {
            pollfd watched[] = {{0, POLLIN, 0}, {signals, POLLIN, 0}, {output, POLLIN, 0}};
            poll(watched, 3, -1);
            take_output();
            if (watched[0].revents || (printed > FLOOD_BYTES && !running.empty())) {
                stop_worker();
                if (watched[0].revents) emit("interrupted", report());
                else end("error", field("limit", "output"));
                _exit(0);
            }
            ended = has_ended();
            if (!ended) listen();
        }
        kill(-worker, SIGKILL);
        take_output();
        if (!running.empty()) end("error", field("message", "ended"));
        close(output);
    }

    bool has_ended() {
        for (signalfd_siginfo info; read(signals, &info, sizeof info) > 0;) {}
        int status;
        if (waitpid(worker, &status, WNOHANG) != worker) return false;
        exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        return true;
    }

    void stop_worker() {
        kill(worker, SIGXCPU);
        for (int ms = 0; ms < LAST_WORDS_MS && !has_ended(); ms++) usleep(1000);
    }

    void take_output() {
        char buffer[1 << 16];
        ssize_t bytes = read(output, buffer, sizeof buffer);
        if (bytes == 0) close(output), output = -1;
        if (bytes <= 0) return;
        printed += bytes;
        size_t early = std::min<size_t>(bytes, KEPT_BYTES - head.size());
        head.append(buffer, early);
        tail.append(buffer + early, bytes - early);
        if (tail.size() > KEPT_BYTES) tail.erase(0, tail.size() - KEPT_BYTES);
    }

    void listen() {
        Say say = board->say;
        if (say == Say::nothing) return;
        take_output();
        if (say == Say::listed) {
            if (board->status == Status::skipped) disabled.push_back(groups.size());
            planned += planned.empty() ? "{" : ",{";
            planned += field("id", to_string(groups.size())) + "\"name\":\"" + text() + "\"}";
            groups.emplace_back(board->text, strnlen(board->text, sizeof board->text));
        } else if (say == Say::all_listed) {
            all_listed = true;
            emit("planned", "\"tests\":[" + planned + "],");
            end("passed");
            for (size_t test : disabled) running = to_string(test), end("skipped");
        } else if (say == Say::started) {
            begin(to_string(board->test));
        } else {
            end(STATUSES[static_cast<unsigned>(board->status) % std::size(STATUSES)]);
        }
        board->say = Say::nothing;
        // What a worker does after its last test, such as running destructors, has no verdict.
        auto is_done = [this](size_t test) { return done.count(to_string(test)); };
        const auto& batch = orders().tests;
        if (all_listed && std::all_of(batch.begin(), batch.end(), is_done)) kill(worker, SIGKILL);
        else sem_post(&board->heard);
    }

    void end(const char* status, const string& fields = "") {
        emit("finished", field("id", running) + field("status", status) + fields + report());
        done.insert(running);
        running.clear();
        clear();
    }

    string text() { return hex(board->text, std::min(board->text_bytes, sizeof board->text)); }

    string report() {
        string shown = head + (printed > 2 * KEPT_BYTES ? "\n[...]\n" : "") + tail;
        string words = to_string(exit_code) + "," + to_string(board->absent) + "," + text();
        words += "," + hex(shown.data(), shown.size());
        for (int at = 0; at < std::min<int>(board->frame_count, std::size(board->frames)); at++) {
            words += "," + to_string(reinterpret_cast<uintptr_t>(board->frames[at]));
        }
        size_t bytes = std::min(board->coverage_bytes, sizeof board->coverage);
        string coverage = bytes ? worker_name + " " + hex(board->coverage, bytes) : "";
        return field("output", words) + field("data", coverage);
    }
};

__attribute__((constructor)) void take_over() { (new Monitor())->run(); }

}  // namespace
}  // namespace gradeline
