"""Java submissions through a real server, on each back end, as root and as an ordinary user."""

import socket
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from gradeline_pipeline import read_assignment
from gradeline_server.settings import Settings

from benchmarks.workload import zipped
from tests.sandbox.support import (
    BACKENDS,
    IS_ROOT,
    backend_variables,
    marker,
    ordinary_user,
    sleepers,
)
from tests.store.support import opened_class
from tests.support.server import Running
from tests.support.waiting import wait_for

FAULTS = {
    "loop": ("while (true) { }", "CPU time"),
    "forks": ("while (true) { new Thread(LockSupport::park).start(); }", "threads and processes"),
    "memory": (
        "var all = new java.util.ArrayList<>(); while (true) { all.add(new long[9999]); }",
        "memory limit",
    ),
    "disk": (
        'var out = new FileOutputStream("big"); while (true) { out.write(new byte[1 << 16]); }',
        "disk limit",
    ),
    "flood": ('while (true) { System.out.print("x".repeat(9999)); }', "output limit"),
}
CHECKS = "".join(
    f'@Test void {name}() throws Exception {{ Visitor.act("{name}"); }}\n'
    for name in [*FAULTS, "look", "linger"]
)


def visitor(**statements):
    cases = "".join(f'if (what.equals("{name}")) {{ {code} }}' for name, code in statements.items())
    imports = "import java.io.*; import java.nio.file.*; import java.util.concurrent.locks.*;"
    method = f"static void act(String what) throws Exception {{ {cases} }}"
    return f"{imports} public class Visitor {{ {method} }}".encode()


ASSIGNMENT = {
    "assignment.toml": b"""
        title = "Visit" # CANARY-settings
        points = 100
        [[steps]]
        use = "java.compile"
        [[steps]]
        use = "java.reference-tests"
        test_seconds = 1
        memory_mb = 64
    """,
    "reference/Checks.java": (
        f"import org.junit.jupiter.api.*; /* CANARY-reference */ class Checks {{ {CHECKS} }}"
    ).encode(),
    "solution/Visitor.java": visitor() + b"// CANARY-solution",
    "solution/notes.txt": b"CANARY-solution",
    "expected/1.out": b"CANARY-expected",
    "data/words.txt": b"CANARY-data",
}
SERVERS = [(backend, False) for backend in BACKENDS] + [("bubblewrap", True)] * IS_ROOT


@pytest.mark.parametrize(("backend", "as_nobody"), SERVERS)
def test_a_program_reaches_nothing_and_harms_nobody(request, tmp_path, valkey, backend, as_nobody):
    with ExitStack() as stack:
        # Open to everyone, so that nothing but the sandbox keeps a program out.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gl-trust-")))
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(str(folder / "socket"))
        listener.listen()
        for path in (folder, folder / "socket"):
            path.chmod(0o777)
        postgresql = request.getfixturevalue("postgresql")
        settings = Settings(data_dir=tmp_path / "unused", database_url=postgresql.new_database())
        course = stack.enter_context(opened_class(settings, files=ASSIGNMENT))
        server = Running(
            tmp_path,
            *["serve", "--data", folder / "data", "--port", 0, "--workers", 1],
            prefix=stack.enter_context(nobody(request)) if as_nobody else (),
            database_url=settings.database_url,
            redis_url=valkey.url,
            secret_key="CANARY-key-" + "0" * 40,
        )
        server.environment |= backend_variables(request, backend) | {"NOTE": "CANARY-environment"}
        url = stack.enter_context(server).url
        if as_nobody:  # The command that switches users passes no signal on.
            serving = next(it for it in server.descendants() if "serve" in it.cmdline()[:3])
            stack.callback(server.process.wait, 60)
            stack.callback(serving.terminate)
        wait_for(lambda: "Prepared an assignment" in server.stderr.read_text(), seconds=900)

        def upload(student, files):
            return course.upload(url, student, zipped(files), "work.zip").json()["id"]

        def tests(id):
            result = course.result(id, seconds=300)
            assert result.status == "graded", result.message
            return {test.name: test for test in result.steps[-1].tests}

        seconds = marker()
        warm = {it.pid for it in psutil.process_iter(["name"]) if it.info["name"] == "java"}
        linger = f"""
            for (String at : new String[] {{"/work", "/tmp", "/dev/shm"}}) {{
                Files.writeString(Path.of(at, "note"), "CANARY-neighbour");
            }}
            new ProcessBuilder("sleep", "{seconds}").start().waitFor();
        """
        neighbour = upload(0, {"Visitor.java": visitor(linger=linger), "a.txt": b"CANARY-upload"})
        sleeper = wait_for(lambda: sleepers(seconds), seconds=300)[0]
        assert warm & {process.pid for process in sleeper.parents()}

        targets = f"""web port {urlsplit(url).port}
            database port {postgresql.port}
            queue port {valkey.port}
            socket socket {folder / "socket"}
            data-folder file {folder / "data"}
            log file {server.stderr}
            own-file file targets.txt"""
        looking = {
            "Visitor.java": Path(__file__).with_name("Visitor.java").read_bytes(),
            "targets.txt": "\n".join(map(str.strip, targets.splitlines())).encode(),
        }
        look = tests(upload(1, looking))["look"]
        assert (look.status, look.message) == ("passed", "")
        assert set(look.output.split()) == {"own-port", "own-file", "data"}

        faulty = visitor(**{name: code for name, (code, _) in FAULTS.items()})
        met = tests(upload(2, {"Visitor.java": faulty}))
        for name, (_, words) in FAULTS.items():
            assert words in met[name].message
        assert {name for name in met if met[name].status == "passed"} == {"look", "linger"}

        assert "waiting" in tests(neighbour)["linger"].message
        wait_for(lambda: not sleepers(seconds))
        assert course.result(upload(3, {"Visitor.java": visitor()}), seconds=300).score == 100


def nobody(request):
    """With copies of root's toolchain and builds, which would take minutes to make again."""
    assignment = read_assignment(ASSIGNMENT)
    request.getfixturevalue("grader").prepare(assignment)
    return ordinary_user([assignment.steps[0].plugin.toolchain], with_builds=True)
