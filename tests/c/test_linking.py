"""A program does the same, whichever linker and libraries its link turns out to need."""

import pytest

THREADS = """#include <math.h>
#include <pthread.h>
#include <stdio.h>
static void *root(void *value) { *(double *)value = cbrt(*(double *)value); return 0; }
int main(void) {
    double value = 343;
    pthread_t other;
    pthread_create(&other, 0, root, &value);
    pthread_join(other, 0);
    printf("%.0f", value);
}
"""
WIDE = """#include <stdio.h>
int main(int count, char **words) { printf("%d", (int)((__int128)7 * count / count)); }
"""
NESTED = """#include <stdio.h>
static int call(int (*function)(void)) { return function(); }
int main(void) { int value = 7; int get(void) { return value; } printf("%d", call(get)); }
"""
CALLER = """#include <stdio.h>
int getrandom(int low, int high);
int main(void) { printf("%d", getrandom(4, 10)); }
"""
CALLED = "int getrandom(int low, int high) { return (low + high) / 2; }\n"


@pytest.mark.parametrize(
    "upload",
    [
        {"threads.c": THREADS},
        {"wide.c": WIDE},
        {"nested.c": NESTED},
        {"one.c": CALLER + CALLED},
        {"caller.c": CALLER, "called.c": CALLED},
    ],
    ids=" ".join,
)
def test_it_prints_seven(grade, upload):
    graded = grade(["c.compile", "io.tests"], upload, {"reference/a.out": "7"})
    assert graded.verdicts("io.tests") == {"a": "passed"}


def test_the_link_error_of_a_single_file_is_at_its_line(grade):
    upload = {"a.c": "int absent(void);\nint main(void) {\n    return absent();\n}\n"}
    errors = grade(["c.compile"], upload).errors()
    assert {at: it.message for at, it in errors.items()} == {
        ("a.c", 3): "undefined reference to 'absent'"
    }
