#include <stdlib.h>
#include <string.h>

#include "sort.h"

void merge(int *values, int middle, int count) {
    int *merged = malloc(count * sizeof *merged);
    int left = 0, right = middle;
    for (int at = 0; at < count; at++) {
        if (right == count || (left < middle && values[left] <= values[right])) {
            merged[at] = values[left++];
        } else {
            merged[at] = values[right++];
        }
    }
    memcpy(values, merged, count * sizeof *merged);
    free(merged);
}

void mergesort(int *values, int count) {
    if (count < 2) return;
    int middle = count / 2;
    mergesort(values, middle);
    mergesort(values + middle, count - middle);
    merge(values, middle, count);
}
