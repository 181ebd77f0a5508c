#include "runs.h"

size_t run_length(const char *text) {
    return 0;
}

char *encode(const char *text) {
    return NULL;
}

int decoded_length(const char *code) {
    return 0;
}
