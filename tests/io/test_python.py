"""A Python program ends in the warm runner as it would alone."""

from tests.io.support import grade, last_step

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
    cases = {way: {"input": way, "output": "done"} for way in ways}
    cases["3"]["exit_status"] = 3
    steps = [{"use": "python.compile"}, {"use": "io.tests", "cases": cases}]
    step = last_step(grade(grader, steps, {"main.py": PROGRAM}, points=100))
    assert {test.name: test.status for test in step.tests} == dict.fromkeys(ways, "passed")
