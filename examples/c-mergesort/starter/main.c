#include <stdio.h>
#include <stdlib.h>

#include "sort.h"

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    int *values = calloc(count + 1, sizeof *values);
    for (int at = 0; at < count; at++) {
        if (scanf("%d", &values[at]) != 1) return 1;
    }
    mergesort(values, count);
    for (int at = 0; at < count; at++) printf("%d\n", values[at]);
    free(values);
    return 0;
}
