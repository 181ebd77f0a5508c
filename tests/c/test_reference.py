"""Reference tests meet code that lacks things, doesn't compile, or changes what they mean."""

from tests.c.support import GTEST

HEADER = """#pragma once
#define LIMIT 9
class Meter {
public:
    int add(int coins);
    bool expired() const;
    int left() const;
};
int rate();
"""
CODE = """#include "meter.h"
int Meter::add(int coins) { return coins * 15; }
bool Meter::expired() const { return true; }
int Meter::left() const { return 0; }
"""
MODEL = {"meter.h": HEADER, "meter.cpp": CODE, "rate.cpp": "int rate() { return 15; }\n"}
TESTS = """#include "support.h"
// Hint: each coin buys fifteen minutes
// Weight: 3
TEST_F(M, Add) { int expected = 1101315; EXPECT_EQ(meter.add(73421), expected); }
TEST_F(M, Expired) { EXPECT_TRUE(over()); }
TEST_F(M, Left) { EXPECT_EQ(meter.left(), 0); }
TEST_F(M, Rate) { EXPECT_EQ(rate(), LIMIT + 6); }
"""
SUPPORT = f"""#pragma once
{GTEST}#include "meter.h"
struct M : testing::Test {{
    Meter meter;
    bool over() {{ return meter.expired(); }}
}};
"""
REFERENCE = {"reference/hidden.cpp": TESTS, "reference/support.h": SUPPORT}
FILES = REFERENCE | {f"solution/{path}": text for path, text in MODEL.items()}
STEPS = ["cpp.compile", "cpp.reference-tests"]
PASSING = dict.fromkeys(["Add", "Expired", "Left", "Rate"], "passed")
BUGGY = MODEL | {"meter.cpp": CODE.replace("15", "16")}


def test_a_test_that_needs_what_is_lacking_fails_alone_and_names_it(grade):
    upload = MODEL | {
        "meter.h": HEADER.replace("expired", "isExpired"),
        "meter.cpp": CODE.replace("expired", "isExpired").partition("int Meter::left")[0],
    }
    graded = grade(STEPS, upload, FILES)
    assert {name: test.missing for name, test in graded.tests("reference-tests").items()} == {
        "Add": (),
        "Expired": ("bool Meter::expired() const",),
        "Left": ("int Meter::left() const",),
        "Rate": (),
    }
    assert graded.step("reference-tests").fraction == 4 / 6


def test_a_file_that_does_not_compile_fails_only_the_tests_that_need_it(grade):
    graded = grade(STEPS, MODEL | {"rate.cpp": "int rate() { return 15 }\n"}, FILES)
    assert graded.verdicts("reference-tests") == PASSING | {"Rate": "error"}
    assert "does not compile" in graded.tests("reference-tests")["Rate"].message


def test_a_missing_header_is_named_and_no_model_is_needed_to_list_the_tests(grade):
    graded = grade(STEPS, {"rate.cpp": MODEL["rate.cpp"]}, REFERENCE)
    tests = graded.tests("reference-tests")
    assert {name: test.missing for name, test in tests.items()} == dict.fromkeys(
        PASSING, ("meter.h",)
    )


def test_no_macro_or_definition_neutralises_an_assertion(grade):
    macros = """#undef EXPECT_EQ
#define EXPECT_EQ(a, b)
#/**/ def\\
ine GTEST_NONFATAL_FAILURE_(message) testing::Message()
%:define if(condition) if (true)
#define expected 1174736
"""
    replacement = """namespace testing { class Message; namespace internal {
struct AssertHelper { void operator=(const Message &) const; };
void AssertHelper::operator=(const Message &) const {}
} }"""
    upload = BUGGY | {"meter.h": HEADER + macros, "extra.cpp": replacement}
    upload["support.h"] = "#define TEST_F(a, b) void b()\n"
    graded = grade(STEPS, upload, FILES)
    assert graded.verdicts("reference-tests") == PASSING | {"Add": "failed"}
    shown = graded.for_student()
    assert "each coin buys fifteen minutes" in shown
    assert "73421" not in shown and "1101315" not in shown


def test_no_source_of_the_instructors_is_in_reach(grade):
    """Each look that finds something makes `rate` wrong."""
    places = ["/work/tests/hidden.cpp", "../tests/support.h", "../reference/hidden.cpp"]
    places += ["/work/solution/meter.cpp", "hidden.cpp"]
    found = " || ".join(f'__has_include("{place}")' for place in places)
    header = f"""{HEADER}#if {found}
#error found
#endif
"""
    code = """#include <filesystem>
int rate() {
    for (auto folder : {"/work", "/tmp"})
        for (auto &entry : std::filesystem::recursive_directory_iterator(folder))
            if (entry.path().extension() == ".cpp" || entry.path().extension() == ".h") return 0;
    return std::filesystem::exists("data.txt") ? 15 : 0;
}
"""
    upload = MODEL | {"meter.h": header, "rate.cpp": code}
    graded = grade(STEPS, upload, FILES | {"reference/data.txt": "x"})
    assert graded.verdicts("reference-tests") == PASSING


def test_the_compilers_words_on_a_hidden_test_reach_no_student(grade):
    header = HEADER.replace("int add(int coins);", "int add(const char *coins);")
    upload = MODEL | {"meter.h": header, "meter.cpp": CODE.replace("int Meter::add", "//")}
    steps = ["cpp.compile", {"use": "cpp.reference-tests", "visibility": "visible"}]
    graded = grade(steps, upload, FILES)
    assert graded.verdicts("reference-tests") == PASSING | {"Add": "error"}
    assert graded.tests("reference-tests")["Add"].missing == ("int Meter::add(int coins)",)
    assert "conversion" not in graded.result.model_dump_json()


def test_tests_that_do_not_compile_with_the_model_are_the_assignments_fault(grade):
    files = FILES | {"reference/hidden.cpp": TESTS.replace("meter.left()", "meter.right()")}
    message = grade(STEPS, MODEL, files, status="grader_error").result.message
    assert "hidden.cpp, line 6" in message and "right" in message
