"""The queue's promises, with the real Java chain and default settings."""

from contextlib import suppress

import psutil
from gradeline_server.settings import Settings

from tests.store.support import opened_class
from tests.support.server import Running
from tests.support.waiting import wait_for

TESTS = "".join(
    f"@Test void twice{n}() {{ Assertions.assertEquals({2 * n}, Twice.of({n})); }}\n"
    for n in range(200)
)
SUITE = f"import org.junit.jupiter.api.*;\nclass TwiceTest {{ {TESTS} }}"
ASSIGNMENT = {
    "assignment.toml": b"""
        title = "Twice"
        points = 100
        steps = [{use = "java.compile"}, {use = "java.reference-tests"}]
    """,
    "reference/TwiceTest.java": SUITE.encode(),
    "solution/Twice.java": b"public class Twice { static int of(int n) { return 2 * n; } }",
}
HALF_RIGHT = "public class Twice { static int of(int n) { return n < 100 ? 2 * n : 0; } }"
LOOPING = "public class Twice { static int of(int n) { while (true) {} } }"


def test_killed_jvms_and_200_looping_tests_cost_nobody_else_a_grade(tmp_path):
    settings = Settings(data_dir=tmp_path / "data")
    arguments = ["serve", "--data", settings.data_dir, "--port", 0, "--workers", 1]
    with (
        opened_class(settings, files=ASSIGNMENT) as course,
        Running(tmp_path, *arguments) as server,
    ):

        def upload(student, source):
            return course.upload(server.url, student, source, "Twice.java").json()["id"]

        assert server.url
        wait_for(lambda: "prepared" in server.stderr.read_text().lower(), seconds=900)
        killed = 0
        for process in server.descendants():
            with suppress(psutil.NoSuchProcess):
                if process.name() == "java":
                    process.kill()
                    killed += 1
        assert killed >= 2
        assert course.result(upload(0, HALF_RIGHT)).score == 50

        looping = [upload(student, LOOPING) for student in (1, 2, 3, 4)]
        assert course.result(upload(5, HALF_RIGHT)).score == 50
        assert [course.current(id) for id in looping] == [None] * 4
        assert [course.job(id).deaths for id in looping] == [0] * 4
