"""A Python program ends in the warm runner as it would alone."""

from tests.io.support import cases, grade, last_step

PROGRAM = """\
import atexit, sys
how = input()
class Noisy:
    def __del__(self):
        print("done")
if how == "destructor":
    kept = Noisy()
elif how == "handler":
    atexit.register(print, "done")
elif how == "thread":
    import threading
    threading.Timer(0.05, print, ["done"]).start()
elif how == "file":
    left_open = open("/dev/stdout", "w")
    left_open.write("done")
elif how == "exit":
    print("done", end="")
    sys.exit()
else:
    print("done")
    sys.exit(int(how))
"""


def test_each_way_to_end(grader):
    ways = ("destructor", "handler", "thread", "file", "exit", "0", "3")
    tables = {way: {"input": way, "output": "done"} for way in ways}
    tables["3"]["exit_status"] = 3
    steps = [{"use": "python.compile"}, {"use": "io.tests", "cases": tables}]
    step = last_step(grade(grader, steps, {"main.py": PROGRAM}, points=100))
    assert {test.name: test.status for test in step.tests} == dict.fromkeys(ways, "passed")


def test_code_that_is_compiled_once_starts_afresh_and_still_warns(grader):
    program = """\
def seen(calls=[]):
    calls.append(1)
    return len(calls)
with open(__file__, "a") as own:
    own.write("print('changed')")
print(seen())
"""
    steps = [{"use": "python.compile"}, {"use": "io.tests"}]
    for ending, is_warned in (("", False), ("1 is 1\n", True)):
        files, wrong = {"main.py": program + ending}, cases(a=("", "0"), b=("", "0"))
        tests = last_step(grade(grader, steps, files, wrong, points=100)).tests
        assert [it.output.split("\n")[0] for it in tests] == ["1", "1"]
        assert ["SyntaxWarning" in it.output for it in tests] == [is_warned] * 2
