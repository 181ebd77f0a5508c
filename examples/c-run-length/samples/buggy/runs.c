#include "runs.h"

#include <stdlib.h>
#include <string.h>

size_t run_length(const char *text) {
    size_t length = 0;
    while (length < LONGEST_RUN && text[length] != '\0' && text[length] == text[0]) {
        length++;
    }
    return length;
}

char *encode(const char *text) {
    char *code = malloc(2 * strlen(text));
    size_t used = 0;
    while (*text != '\0') {
        size_t length = run_length(text);
        code[used++] = (char)('0' + length);
        code[used++] = *text;
        text += length;
    }
    code[used] = '\0';
    return code;
}

int decoded_length(const char *code) {
    int total = 0;
    for (; *code != '\0'; code += 2) {
        if (code[0] < '0' || code[0] > '9' || code[1] == '\0') {
            return -1;
        }
        total += code[0] - '0';
    }
    return total;
}
