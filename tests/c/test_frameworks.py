"""Tests are found and run however they bring their framework."""

import pytest
from gradeline_plugins.c.kits import Kit

from tests.c.support import GTEST

STEPS = ["cpp.compile", "cpp.student-tests"]
CODE = {"main.cpp": "int twice(int n) { return 2 * n; }\nint main() { return 1; }\n"}
CATCH = """int twice(int);
TEST_CASE("a \\"quoted\\" name, with / and [", "[tag]") { REQUIRE(twice(2) == 4); }
TEST_CASE("sections") { SECTION("good") { CHECK(true); } SECTION("bad") { CHECK(twice(2) == 5); } }
TEST_CASE("crash") { *(volatile int *)0 = 1; }
TEST_CASE("hidden", "[.]") { FAIL(); }
TEST_CASE("unbuilt") { thrice(1); }
TEST_CASE("calendar") { CHECK(std::format("{}", std::chrono::year(2000)) == "2000"); }
TEST_CASE("may fail", "[!mayfail]") { CHECK(false); }
SCENARIO("story") { throw 1; }
TEMPLATE_TEST_CASE("sized", "", char, int) { CHECK(sizeof(TestType) == 1); }
int main(int argc, char **argv) { return Catch::Session().run(argc, argv); }
"""


@pytest.mark.parametrize("header", ['"lib/catch.hpp"', "<catch2/catch_all.hpp>"])
def test_catch2_with_its_own_main_and_a_vendored_copy(grade, header):
    upload = {
        **CODE,
        "checks.cpp": f"#define CATCH_CONFIG_RUNNER\n#include {header}\n{CATCH}",
        "start.cpp": f"#define CATCH_CONFIG_MAIN\n#include {header}\n",
        "lib/catch.hpp": "#error This copy is not used.\n",
    }
    graded = grade(STEPS, upload)
    assert graded.verdicts("student-tests") == {
        'a "quoted" name, with / and [': "passed",
        "sections": "failed",
        "crash": "error",
        "hidden": "skipped",
        "unbuilt": "error",
        "calendar": "passed",
        "may fail": "passed",
        "Scenario: story": "error",
        "sized - char": "passed",
        "sized - int": "failed",
    }
    tests = graded.tests("student-tests")
    assert "4 == 5" in tests["sections"].message
    assert (tests["crash"].trace[0].file, tests["crash"].trace[0].line) == ("checks.cpp", 6)
    assert list(graded.errors()) == [("checks.cpp", 8)]


def test_googletest_with_its_own_main_and_helpers_of_one_name(grade):
    one = f"""{GTEST}int twice(int), ready;
int helper() {{ return 1; }}
TEST(A, One) {{ EXPECT_EQ(twice(helper()), ready); }}
int main(int argc, char **argv) {{
    testing::InitGoogleTest(&argc, argv);
    ready = 2;
    return RUN_ALL_TESTS();
}}
"""
    two = '#include "gtest/gtest.h"\nint helper() { return 2; }\n'
    two += "TEST(B, Two) { EXPECT_EQ(helper(), 2); }"
    fake = {"gtest/gtest.h": "#define TEST(a, b) void a##b()\n"}
    provided = {"provided/given.cpp": f"{GTEST}TEST(Given, Fails) {{ FAIL(); }}"}
    graded = grade(STEPS, {**CODE, **fake, "a.cpp": one, "b.cpp": two}, provided)
    assert graded.verdicts("student-tests") == {"One": "passed", "Two": "passed", "Fails": "failed"}
    assert graded.step("student-tests").fraction == 1


def test_tests_inside_the_code_and_conditional_includes_keep_their_lines(grade):
    code = f"""#ifdef ELSEWHERE
#include "box.h"
#else
#include "box.h" /* The box,
                    and no more. */
#endif
{GTEST}int size() {{ return Box().size; }}
TEST(Box, Size) {{ EXPECT_EQ(size(), 2); }}
int untested() {{ return 0; }}
"""
    model = {"box.h": "struct Box { int size = 1; };\n", "box.cpp": "int size() { return 1; }\n"}
    files = {f"solution/{path}": text for path, text in model.items()}
    files["reference/a.cpp"] = f"{GTEST}int size();\nTEST(Box, Size) {{ EXPECT_EQ(size(), 1); }}"
    graded = grade(
        [*STEPS, "cpp.coverage", "cpp.reference-tests"], model | {"box.cpp": code}, files
    )
    assert graded.tests("student-tests")["Size"].trace[0].line == 9
    assert graded.verdicts("reference-tests") == {"Size": "passed"}
    assert graded.lines("box.cpp") == {8: "covered", 10: "uncovered"}


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (
            "// testing it\nstruct A : ::testing::Test {};\nTEST_F(A, B) { GTEST_SKIP(); }",
            "gtest-core",
        ),
        ("testing::InitGoogleTest(&n, v); testing::internal::GetCapturedStdout();", "gtest-core"),
        ("TEST_P(A, B) {}", "gtest"),
        ("struct A : testing::TestWithParam<int> {};", "gtest"),
        ('ASSERT_DEATH(f(), "");', "gtest"),
        ('EXPECT_EXIT(f(), is_odd, "");', "gtest"),
        ("using namespace ::testing;", "gtest"),
        ("namespace t = testing;", "gtest"),
        ("auto one = testing :: Eq(1);", "gtest"),
        ("#define MUST(kind) EXPECT_##kind", "gtest"),
    ],
)
def test_whatever_may_need_all_of_googletest_gets_it(text, header):
    assert Kit(None, "gtest").enough_for(["int other;", text]).name == header
    assert Kit(None, "gmock").enough_for([text]).name == "gmock"
