#ifndef RUNS_H
#define RUNS_H

#include <stddef.h>

#define LONGEST_RUN 9

size_t run_length(const char *text);
char *encode(const char *text);
int decoded_length(const char *code);

#endif
