"""Real toolchains inside the sandbox, and the faults that only a real language can make."""

import json

import pytest
from gradeline_sdk import Budget, Command, Limit, Limits, Toolchain

from tests.sandbox.support import BACKENDS, PYTHON, run

JAVA = Toolchain(conda=("openjdk=25.0.2",), maven=("junit:junit:4.13.2",))
CPP = Toolchain(conda=("gxx=14",))
ROOMY = Budget(cpu_seconds=60)
each_back_end = pytest.mark.parametrize("open_sandbox", BACKENDS, indirect=True, scope="session")
"""For tests in which it makes no difference how limits are counted."""


def python(sandbox, code, budget=ROOMY, **limits):
    command = Command(argv=("python", "-c", code), toolchain=PYTHON, limits=Limits(**limits))
    return run(sandbox, command, budget=budget)


@each_back_end
def test_java_has_its_jars_fonts_and_host_name(sandbox):
    source = """void main() throws Exception {
        var graphics = new java.awt.image.BufferedImage(9, 9, 1).createGraphics();
        org.junit.Assert.assertTrue(graphics.getFontMetrics().stringWidth("é") > 0);
        IO.println("é " + org.hamcrest.CoreMatchers.is(1) + " " + InetAddress.getLocalHost());
    }"""
    argv = (
        "java",
        "-XX:TieredStopAtLevel=1",
        "-Djava.awt.headless=true",
        "-cp",
        "/jars/*",
        "A.java",
    )
    done = run(sandbox, Command(argv=argv, toolchain=JAVA), {"A.java": source.encode()}, b"", ROOMY)
    assert (done.stdout.decode(), done.stderr) == ("é is <1> sandbox/127.0.0.1\n", b"")


@each_back_end
def test_cpp_compiles_and_runs(sandbox):
    source = (
        b'#include <cstdio>\nint main() { try { throw 7; } catch (int n) { printf("%d", n); } }'
    )
    command = Command(argv=("sh", "-c", "g++ a.cc && ./a.out"), toolchain=CPP)
    done = run(sandbox, command, {"a.cc": source}, b"", ROOMY)
    assert (done.stdout, done.stderr) == (b"7", b"")


@each_back_end
def test_python_has_its_wheels_scripts_and_multiprocessing(sandbox):
    code = """if True:
        import multiprocessing, subprocess, coverage.tracer
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(pool.apply(abs, [-1]), flush=True)
        subprocess.run(["coverage", "--version"], check=True)
    """
    done = python(sandbox, code)
    assert (done.exit_code, done.limit, done.stderr) == (0, None, b"")
    assert done.stdout.startswith(b"1\nCoverage.py")


def test_children_that_nobody_waits_for_use_up_the_budget(sandbox):
    code = """if True:
        import os, signal, time
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            reader, writer = os.pipe()
            if not os.fork():
                while time.process_time() < 0.1: pass
                os._exit(0)
            os.close(writer), os.read(reader, 1), os.close(reader)
    """
    assert python(sandbox, code, Budget(cpu_seconds=0.3, wall_seconds=60)).limit is Limit.CPU


def test_threads_count_as_processes(sandbox):
    code = "import threading, time\nwhile 1: threading.Thread(target=time.sleep, args=[99]).start()"
    assert python(sandbox, code, processes=16).limit is Limit.PROCESSES


def test_dangerous_system_calls_are_refused(sandbox):
    code = """if True:
        import ctypes, errno, json, socket
        libc = ctypes.CDLL(None, use_errno=True)
        def outcome(result):
            return errno.errorcode[ctypes.get_errno()] if result < 0 else "allowed"
        stack = ctypes.create_string_buffer(4096)
        print(json.dumps({
            "unshare": outcome(libc.unshare(0x10000000)),
            "clone": outcome(libc.clone(libc._exit, ctypes.byref(stack, 4000), 0x10000000, 0)),
            "ptrace": outcome(libc.ptrace(0, 0, 0, 0)),
            "io_uring": outcome(libc.syscall(425, 0, 0)),
            "vsock": outcome(libc.socket(40, socket.SOCK_STREAM, 0)),
            "unix": outcome(libc.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0)),
        }))
    """
    assert json.loads(python(sandbox, code).stdout) == {
        "unshare": "ENOSYS",
        "clone": "EPERM",
        "ptrace": "ENOSYS",
        "io_uring": "ENOSYS",
        "vsock": "EPERM",
        "unix": "allowed",
    }
