#ifndef SORT_H
#define SORT_H

void merge(int *values, int middle, int count);
void mergesort(int *values, int count);

#endif
