#include "sort.h"

void merge(int *values, int middle, int count) {
    for (int next = middle; next < count; next++) {
        int value = values[next], at = next;
        for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
        values[at] = value;
    }
}

void mergesort(int *values, int count) {
    if (count < 2) return;
    mergesort(values, count / 2);
    mergesort(values + count / 2, count - count / 2);
    merge(values, count / 2, count);
}
