#include "sort.h"

void merge(int *values, int middle, int count) {
}

void mergesort(int *values, int count) {
}
