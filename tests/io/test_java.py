"""Java's programs: finding `main`, and running it warm just as it runs afresh."""

import pytest
from gradeline_sandbox import Sandbox

from tests.io.support import JAVA, cases, grade, last_step
from tests.java.support import verdicts

ECHO = cases(a=("1\n9\n", "1"), b=("2\n9\n", "2"), c=("3\n9\n", "3"))
READ = "new java.util.Scanner(System.in).nextInt()"
PRINT = f"System.out.println({READ});"


def main(body, members=""):
    return {
        "P.java": f"class P {{ {members} void main(String[] a) throws Exception {{ {body} }} }}"
    }


@pytest.fixture
def run(grader):
    def run(files, assignment=ECHO, **options):
        steps = [JAVA, {"use": "io.tests", "points": 1, **options}]
        return last_step(grade(grader, steps, files, assignment))

    return run


@pytest.fixture
def fresh_starts(monkeypatch):
    """The commands that were started for a single run."""
    started, real = [], Sandbox.run

    def noting(self, command, *others):
        started.append(command)
        return real(self, command, *others)

    monkeypatch.setattr(Sandbox, "run", noting)
    return started


@pytest.mark.parametrize(
    ("files", "is_warm"),
    [
        (
            {"x/y.java": f"package a; class Z {{ static void main(String... x) {{ {PRINT} }} }}"},
            True,
        ),
        ({"Compact.java": "void main() { IO.println(IO.readln()); }"}, True),
        ({"O.java": f"class O {{ static class I {{ static void main() {{ {PRINT} }} }} }}"}, True),
        (
            {"A.java": f"abstract class A {{ void main() {{ {PRINT} }} }} class B extends A {{ }}"},
            False,
        ),
        (main(PRINT) | {"Main.java": "class Main { void main() { IO.println(1); } }"}, True),
        (main(PRINT) | {"Scratch.java": "class Scratch { void main() { oops } }"}, True),
    ],
)
def test_main_is_found(run, fresh_starts, files, is_warm):
    assert run(files).fraction == 1
    assert (not fresh_starts) == is_warm


def test_code_with_no_main_is_told_so(run):
    assert "has a main" in run({"P.java": "class P { }"}).summary
    assert "did not compile" in run({"P.java": "class P { void main() { oops } }"}).summary
    wrong = run({"P.java": "class P { static int main(String[] a) { return 0; } }"})
    assert "please define the main method" in wrong.tests[0].output


def test_a_provided_main_drives_the_students_class(run):
    driver = f"class Driver {{ void main() {{ IO.println(P.same({READ})); }} }}"
    files = main("", "static int same(int n) { return n; }")
    assert run(files, ECHO | {"provided/Driver.java": driver}).fraction == 1


def test_no_warm_run_sees_anothers_state_or_files(run, fresh_starts):
    body = """
        for (String folder : new String[] {"d/", "/tmp/d/"}) {
            assert new java.io.File(folder).mkdir();
            assert new java.io.File(folder + "f").createNewFile();
        }
        assert new java.io.File("P.java").delete() && runs++ == 0;
        IO.println(IO.readln());
        System.out.close();
        System.in.close();
    """
    assert run(main(body, "static int runs;")).fraction == 1
    assert not fresh_starts


@pytest.mark.parametrize(
    "body",
    [
        f'if (System.setProperty("seen", "1") == null) {PRINT}',
        f"if (!java.util.Locale.getDefault().equals(java.util.Locale.UK)) {PRINT} "
        "java.util.Locale.setDefault(java.util.Locale.UK);",
        f"new Thread(() -> {{ {PRINT} }}).start();",
        f'System.setIn(new java.io.FileInputStream("/dev/stdin")); {PRINT}',
        f"System.setIn(new java.io.FileInputStream(java.io.FileDescriptor.in)); {PRINT}",
        f"System.setIn(new java.io.FileInputStream(a[0])); {PRINT}",
    ],
)
def test_a_program_that_could_outlive_its_run_starts_afresh(run, body):
    stdin = {"*": {"arguments": ["/dev/stdin" if "a[0]" in body else "unused"]}}
    assert run(main(body), cases(a=("1", "1"), b=("2", "2")), cases=stdin).fraction == 1


def test_warm_and_fresh_runs_agree(run, fresh_starts):
    body = """
        System.out.printf("%,.1f é %s %s%n", 1234.5, java.time.ZoneId.systemDefault(), a[0]);
        System.out.write('x');
        int n = Integer.parseInt(IO.readln("?"));
        assert n != 1 : "on";
        try { if (n == 2) System.exit(258); } finally { System.out.write('f'); }
    """
    tables = {str(n): {"input": str(n), "output": "", "arguments": ["ü b"]} for n in (1, 2, 3)}
    warm = run(main(body), {}, cases=tables)
    assert not fresh_starts
    fresh = run(main(body, "Object unconfined = Runtime.getRuntime();"), {}, cases=tables)
    assert len(fresh_starts) == 3
    assert warm.tests == fresh.tests
    assert warm.tests[0].output.startswith("1,234.5 é UTC ü b\nx?\nException in thread")
    assert "exit status 2," in warm.tests[1].message


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("while (n == 2) { }", "timeout"),
        (
            'while (n == 2) { try { IO.println("x".repeat(99)); } catch (Throwable it) { } }',
            "error",
        ),
        (
            "var all = new java.util.ArrayList<>(); while (n == 2) all.add(new long[99999]);",
            "error",
        ),
        ("if (n == 2) deeper();", "error"),
    ],
)
def test_a_runaway_case_fails_alone(run, fault, status):
    files = main(f"int n = {READ}; IO.println(n); {fault}", "void deeper() { deeper(); }")
    step = run(files, test_seconds=1, memory_mb=64)
    assert verdicts(step) == {"a": "passed", "b": status, "c": "passed"}


def test_hidden_and_visible_cases_share_no_process(run, monkeypatch):
    started, real = [], Sandbox.start
    monkeypatch.setattr(Sandbox, "start", lambda *all: started.append(all) or real(*all))
    assert run(main(PRINT), cases={"b": {"visibility": "visible"}}).fraction == 1
    assert len(started) == 2


def test_libraries_and_resources_are_on_the_class_path(run, jar_of):
    library = jar_of("In.java", f"public class In {{ public static int n = {READ}; }}")
    body = 'IO.println(In.n + P.class.getResourceAsStream("/zero.txt").read() - 48);'
    files = main(body) | {"resources/zero.txt": "0"}
    assert run(files, ECHO | {"lib/in.jar": library}).fraction == 1
