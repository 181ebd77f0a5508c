import pytest
from gradeline_sandbox import Sandbox
from gradeline_sdk import Budget, Command, Toolchain

from tests.java.support import CHECKS, MODEL, grade, step


@pytest.fixture
def own(grader):
    """Runs a submission's own tests, with coverage."""

    def run(files, tests="", coverage="", assignment=None):
        return grade(grader, files, {"student-tests": tests, "coverage": coverage}, assignment)

    return run


@pytest.fixture
def checked(grader):
    """Runs reference tests on a submission, and gives that step."""

    def run(files, assignment=MODEL | CHECKS, options=""):
        return step(
            grade(grader, files, {"reference-tests": options}, assignment), "reference-tests"
        )

    return run


@pytest.fixture
def jar_of():
    """Compiles one source file into a jar."""

    def build(name, source):
        script = f"javac -d classes {name} && jar --create --file it.jar -C classes ."
        command = Command(argv=("sh", "-c", script), toolchain=Toolchain(conda=("openjdk=25.0.2",)))
        with Sandbox() as sandbox:
            done = sandbox.run(command, {name: source.encode()}, b"", Budget(), (), ("it.jar",))
        return done.files["it.jar"]

    return build
