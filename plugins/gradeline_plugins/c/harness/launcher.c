// Runs a program many times in one sandbox, by the protocol of the SDK's Program.runner.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int digit(char hex) { return hex <= '9' ? hex - '0' : hex - 'a' + 10; }

static size_t unhex(char* text) {
    size_t bytes = strlen(text) / 2;
    for (size_t at = 0; at < bytes; at++) {
        text[at] = digit(text[2 * at]) << 4 | digit(text[2 * at + 1]);
    }
    text[bytes] = 0;
    return bytes;
}

static void print_hex(const char* data, size_t bytes) {
    putchar_unlocked(',');
    for (size_t at = 0; at < bytes; at++) {
        putchar_unlocked("0123456789abcdef"[data[at] >> 4 & 15]);
        putchar_unlocked("0123456789abcdef"[data[at] & 15]);
    }
}

static void run(char* order) {
    size_t limit = strtoull(strsep(&order, ","), NULL, 10), count = 0;
    char* input = strsep(&order, ",");
    size_t input_bytes = unhex(input);
    char** words = calloc(strlen(order) + 2, sizeof *words);
    while (order) unhex(words[count++] = strsep(&order, ","));

    int pipes[3][2];
    for (int at = 0; at < 3; at++) {
        if (pipe2(pipes[at], O_CLOEXEC) != 0) exit(1);
    }
    pid_t child = vfork();
    if (child < 0) exit(1);
    if (child == 0) {
        for (int fd = 0; fd < 3; fd++) dup2(pipes[fd][fd != 0], fd);
        signal(SIGPIPE, SIG_DFL);
        execv(words[0], words);
        _exit(127);
    }
    struct pollfd watched[3];
    for (int fd = 0; fd < 3; fd++) {
        close(pipes[fd][fd != 0]);
        watched[fd] = (struct pollfd){pipes[fd][fd == 0], fd ? POLLIN : POLLOUT, 0};
    }
    fcntl(watched[0].fd, F_SETFL, O_NONBLOCK);
    char* printed[3] = {NULL, malloc(limit + 1), malloc(limit + 1)};
    size_t moved[3] = {0};
    while ((watched[0].fd & watched[1].fd & watched[2].fd) != -1 && moved[1] + moved[2] <= limit) {
        poll(watched, 3, -1);
        for (int at = 0; at < 3; at++) {
            if (!watched[at].revents) continue;
            int fd = watched[at].fd;
            ssize_t bytes = at ? read(fd, printed[at] + moved[at], limit + 1 - moved[at])
                               : write(fd, input + moved[0], input_bytes - moved[0]);
            if (bytes > 0) moved[at] += bytes;
            else if (bytes == 0 || errno != EAGAIN) close(fd), watched[at].fd = -1;
        }
    }
    if (moved[1] + moved[2] > limit) kill(child, SIGKILL);
    int status;
    waitpid(child, &status, 0);
    // A program that left a process behind is run again, in a sandbox of its own.
    if (waitpid(-1, NULL, WNOHANG) != -1) exit(0);
    printf("%d", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    for (int at = 0; at < 3; at++) {
        if (at) print_hex(printed[at], moved[at]);
        close(watched[at].fd);
        free(printed[at]);
    }
    free(words);
}

static int discard(const char* path, const struct stat* facts, int kind, struct FTW* place) {
    return place->level ? remove(path) : 0;
}

static uint64_t fingerprint;

static void mix(const void* data, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 8) {
        uint64_t word = 0;
        if (bytes - at >= 8) memcpy(&word, (const char*)data + at, 8);
        else memcpy(&word, (const char*)data + at, bytes - at);
        fingerprint = (fingerprint ^ word) * 0x9E3779B97F4A7C15u;
        fingerprint ^= fingerprint >> 29;
    }
}

// It reads each file, as times are too coarse to show a change. What it can't read may have one.
static int note(const char* path, const struct stat* facts, int kind, struct FTW* place) {
    uint64_t known[] = {facts->st_mode, facts->st_size};
    mix(path, strlen(path));
    mix(known, sizeof known);
    if (kind == FTW_D) return 0;
    int fd = kind == FTW_F && S_ISREG(facts->st_mode) ? open(path, O_RDONLY) : -1;
    if (fd < 0) return 1;
    static char buffer[1 << 16];
    for (ssize_t bytes; (bytes = read(fd, buffer, sizeof buffer)) > 0;) mix(buffer, bytes);
    return close(fd);
}

static void walk(int (*visit)(const char*, const struct stat*, int, struct FTW*), int flags) {
    const char* folders[] = {"/work", "/tmp", "/dev/shm"};
    for (int at = 0; at < 3; at++) {
        if (nftw(folders[at], visit, 16, flags | FTW_PHYS) != 0) exit(1);
    }
}

static uint64_t folders_now(void) {
    fingerprint = 0;
    walk(note, 0);
    return fingerprint;
}

static char* answer_and_read(void) {
    static char* line;
    static size_t room;
    puts("");
    fflush(stdout);
    if (getline(&line, &room, stdin) <= 0) exit(0);
    line[strcspn(line, "\n")] = 0;
    return line;
}

int main(void) {
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGPIPE, SIG_IGN);
    for (;; walk(discard, FTW_DEPTH)) {
        char* order = answer_and_read();
        uint64_t filled = *order == '+' ? folders_now() : 0;
        for (; *order == '+'; order = answer_and_read()) {
            run(order);
            if (folders_now() != filled) return 0;
        }
        run(order);
        answer_and_read();
    }
}
