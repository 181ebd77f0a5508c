#include <stdio.h>

int main(void) {
    int low, high, value;
    if (scanf("%d %d", &low, &high) != 2) return 1;
    while (scanf("%d", &value) == 1) {
        // fragment: clamp.c
        printf("%d\n", value);
    }
    return 0;
}
