"""Quick cases run together, and each still starts afresh and fails alone."""

import pytest

PROGRAM = r"""#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define IS(word) !strcmp(what, word)
int main(int count, char **words) {
    static int runs;
    char what[20];
    struct stat facts;
    scanf("%19s", what);
    if (stat("data.txt", &facts) || !(facts.st_mode & 0200)) return 1;
    char *data = mmap(0, 1, PROT_READ | PROT_WRITE, MAP_SHARED, open("data.txt", O_RDWR), 0);
    if (runs++ || *data != 'a' || !access("/tmp/left", F_OK)) return 2;
    if (IS("change")) *data = 'b';
    if (IS("remove")) unlink("data.txt");
    if (IS("protect")) chmod("data.txt", 0400);
    if (IS("leave")) mkdir("/tmp/left", 0);
    if (IS("crash")) abort();
    while (IS("loop")) {}
    while (IS("flood")) printf("%9999d", 1);
    while (IS("hog")) memset(malloc(1 << 20), 1, 1 << 20);
    printf("%s %s", what, words[1]);
}
"""
VERDICTS = dict.fromkeys(("plain", "change", "remove", "protect", "leave"), "passed")
VERDICTS |= {"crash": "error", "flood": "error", "hog": "error", "loop": "timeout"}


@pytest.mark.parametrize("deed", VERDICTS)
def test_what_one_case_does_leaves_the_others_alone(grade, deed):
    deeds = {f"{n:02}": deed if n in (1, 12) else "plain" for n in range(15)}
    cases = {
        name: {"input": it, "arguments": [name], "output": f"{it} {name}"}
        for name, it in deeds.items()
    }
    seconds = 0.2 if deed == "loop" else 5
    step = {"use": "io.tests", "cases": cases, "memory_mb": 32, "test_seconds": seconds}
    graded = grade(["c.compile", step], {"a.c": PROGRAM}, {"data/data.txt": "a"})
    assert graded.verdicts("io.tests") == {name: VERDICTS[it] for name, it in deeds.items()}
