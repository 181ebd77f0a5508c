// The part of the runner that must be inside the executable: its start, and gcov's counters.
#include <gcov.h>
#include <stddef.h>

typedef void (*writer)(const void*, unsigned, void*);

extern const struct gcov_info* const __start_gcov_info[] __attribute__((weak));
extern const struct gcov_info* const __stop_gcov_info[] __attribute__((weak));
int __real_main(int, char**) __attribute__((weak));
void gradeline_run(int argc, char** argv, int (*own_main)(int, char**));

int __wrap_main(int argc, char** argv) {
    gradeline_run(argc, argv, __real_main);
    return 0;
}

static void write_name(const char* name, void* write) {
    __gcov_filename_to_gcfn(name, (writer)write, NULL);
}

// It allocates nothing and opens no file, so a signal handler may call it.
void gradeline_write_coverage(writer write) {
    for (const struct gcov_info* const* info = __start_gcov_info; info < __stop_gcov_info; info++) {
        if (*info) __gcov_info_to_gcda(*info, write_name, write, NULL, write);
    }
}
