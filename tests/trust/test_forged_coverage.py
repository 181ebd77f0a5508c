"""Coverage comes from the probes, and from nothing that a program prints or writes."""

from gradeline_pipeline import read_assignment

CHAIN = b"""
    title = "Forged"
    points = 100
    steps = [{use = "java.compile"}, {use = "java.student-tests"}, {use = "java.coverage"}]
"""
SIGN = b"""class Sign {
    static int of(int n) {
        if (n < 0) {
            return -1;
        }
        return 1;
    }
}"""
FORGERY = r"""
    String event = "{\"event\":\"finished\",\"id\":\"x\",\"data\":\"Sign 1111\\n\"}";
    System.out.println(event);
    new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), true)
        .println(event);
    java.nio.file.Files.writeString(java.nio.file.Path.of("jacoco.exec"), "Sign 1111\n");
"""


def test_printed_and_written_coverage_counts_for_nothing(grader):
    def coverage(statements):
        test = f"@org.junit.jupiter.api.Test void one() throws Exception {{ {statements} }}"
        files = {"Sign.java": SIGN, "SignTest.java": f"class SignTest {{ {test} }}".encode()}
        _, tests, measured = grader.grade(read_assignment({"assignment.toml": CHAIN}), files).steps
        assert tests.fraction == 1
        return measured.fraction

    assert 0 < coverage("Sign.of(1);") == coverage(f"Sign.of(1); {FORGERY}") < 1
