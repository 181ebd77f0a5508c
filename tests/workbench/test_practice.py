"""Practice runs and model runs, through their pages and a real grader."""

from datetime import timedelta
from threading import Event

import pytest
from gradeline_pipeline import InvalidAssignment, read_assignment
from gradeline_pipeline.practice import practice_part
from gradeline_server.checks.services import CHECK
from gradeline_server.database import utc_now
from gradeline_server.jobs import leases
from gradeline_server.jobs.models import Job
from gradeline_server.practice import handlers, services
from gradeline_server.practice.models import ModelRun, PracticeRun
from gradeline_server.practice.secrecy import names_code, shows_code
from gradeline_server.submissions.models import StoredResult, Submission
from sqlalchemy import select, update

from tests.web.support import files, text_of
from tests.workbench.support import EXERCISE, GREETER, new_world, publish

SOLUTION = b"""
import sys, traceback
word = input()
if word == "trace":
    try:
        1 / 0
    except ZeroDivisionError:
        traceback.print_exc(file=sys.stdout)
print(word.upper(), *sys.argv[1:])
secret_formula = 1 / len(word.strip("x"))
"""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = new_world(tmp_path_factory.mktemp("practice"))
    yield world
    world.database.close()


def work(world, grader):
    kinds = handlers.handlers(world.database, grader)
    while True:
        with world.database.write() as session:
            job = leases.claim(session, "test", timedelta(minutes=5), Job.kind != CHECK)
        if job is None:
            return
        save = kinds[job.kind].run(job, Event())
        with world.database.write() as session:
            assert leases.finish(session, job.token)
            save(session)


def test_practice_takes_the_marked_steps_and_those_that_they_need():
    steps = ("compile", "student-tests", "style", "coverage", "reference-tests")
    tables = "".join(f'[[steps]]\nuse = "python.{name}"\n' for name in steps)

    def part(marked):
        settings = 'title = "T"\npoints = 9\n' + tables.replace(
            f'{marked}"', f'{marked}"\npractice = true'
        )
        found = practice_part(read_assignment({"assignment.toml": settings.encode()}))
        return found and [step.use.removeprefix("python.") for step in found.steps]

    assert part("coverage") == ["compile", "student-tests", "coverage"]
    assert part("reference-tests") == ["compile", "reference-tests"]
    assert part("nothing") is None


def test_a_practice_run_is_filtered_counts_for_nothing_and_is_pruned(world, grader, monkeypatch):
    url, student = publish(world, EXERCISE).url, world.browser("student")

    def practise(code=GREETER, name="greet.py"):
        return student.submit(f"{url}/practice", files((name, code.encode())))

    assert "greet.py" in text_of(refused := practise(name="other.py"))
    assert refused.status_code == 422
    first, second = (practise(code).request.path for code in ("print('my', 'output')", GREETER))
    assert "still in the queue" in text_of(practise())
    assert "Checking your code" in student.read(first)
    work(world, grader)
    report = student.read(first)
    assert "Samples" in report and "short" in report
    assert not any(secret in report for secret in ("Unseen", "Ann", "my output", "/ 10"))
    assert "Submit your work" in student.read(second)
    assert "no practice runs" in text_of(student.submit(f"{world.assignment_url}/practice"))
    with world.database.read() as session:
        assert session.scalar(select(Submission)) is session.scalar(select(StoredResult)) is None

    monkeypatch.setattr(services, "KEPT_PRACTICE_RUNS", 2)
    practise()
    assert [student.get(each).status_code for each in (first, second)] == [404, 200]
    with world.database.write() as session:
        session.execute(update(PracticeRun).values(created_at=utc_now() - timedelta(days=31)))
    world.browser("classmate").submit(f"{url}/practice", files(("greet.py", b"pass")))
    work(world, grader)
    with world.database.read() as session:
        assert session.scalars(select(PracticeRun.user_id)).all() == [world.users["classmate"].id]


def test_a_model_run_shows_output_and_nothing_else(world, grader, monkeypatch):
    url = publish(world, EXERCISE | {"solution/greet.py": SOLUTION}).url + "/model"
    student = world.browser("student")

    def run(typed, arguments=""):
        page = student.submit(url, {"input": typed, "arguments": arguments})
        work(world, grader)
        return student.read(f"{url}/state") if page.status_code == 200 else text_of(page)

    assert run("<b>é\r\n", "'a b' c") == "What it printed <B>É a b c"
    assert run("xx") == f"What it printed XX {handlers.CRASHED}"
    assert run("trace") == f"What it printed {handlers.SHOWS_CODE}"
    assert run("a", "./Greet.py") == f"What it printed {handlers.NAMES_CODE}"
    assert "never closed" in run("a", "'")
    assert "at most 20000" in run("a" * 20_001)
    assert world.browser("classmate").read(f"{url}/state") == ""
    assert student.submit(f"{world.assignment_url}/model", {"input": "a"}).status_code == 422

    monkeypatch.setattr(services, "MODEL_RUNS_PER_HOUR", 4)
    assert "4 times in an hour. Try again in" in run("a")
    with world.database.write() as session:
        session.execute(update(ModelRun).values(created_at=utc_now() - timedelta(minutes=61)))
    assert run("a") == "What it printed A"


def test_model_runs_need_a_solution_and_a_program():
    unsolved = {path: data for path, data in EXERCISE.items() if path != "solution/greet.py"}
    stepless = EXERCISE | {"assignment.toml": b'title = "T"\nmodel_runs = true'}
    for folder, words in [(unsolved, "needs a model solution"), (stepless, "needs a step")]:
        with pytest.raises(InvalidAssignment, match=words):
            read_assignment(folder)


def test_ordinary_input_and_output_are_not_taken_for_code():
    menu = "1. Add an item\n2. Remove an item\n3. Show the total\n"
    source = f'print("""\n{menu}""")\nchoice = input("Which? ")\nprint(choice)\n'
    sources = {"src/shop.py": source.encode()}
    assert not shows_code(f"{menu}usage: shop.py FILE", sources)
    assert not names_code("shop workshop.py", sources)
    assert shows_code("".join(f"> {line}\n" for line in source.splitlines()), sources)
    assert shows_code("\tat Shop.main(Shop.java:3)", {"Shop.java": b""})
    assert names_code("/work/src/shop.py", sources)
