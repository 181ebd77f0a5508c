from datetime import timedelta

from gradeline_pipeline import MAX_UPLOAD_BYTES
from gradeline_sdk import Visibility
from gradeline_server.accounts.models import User
from gradeline_server.courses.models import Member
from gradeline_server.database import utc_now
from gradeline_server.errors import StorageFull
from gradeline_server.submissions import intake
from gradeline_server.submissions.models import Submission
from sqlalchemy import event, func, insert, select

from tests.web.support import GRADER_ERROR, SECRET, files, result, text_of

WORK = ("Meter.java", b"class Meter {}")


def stored(world):
    with world.database.read() as session:
        return session.scalar(select(func.count(Submission.id)))


def upload(world, name, *named):
    return world.browser(name).submit(f"{world.assignment_url}/submissions", files(*named))


def test_an_upload_waits_in_the_queue_and_becomes_a_report(world):
    world.hand_in("classmate")
    reply = upload(world, "student", WORK)
    assert "Number 2 in the queue" in text_of(reply)
    assert 'http-equiv="refresh"' in reply.text
    student, url = world.browser("student"), reply.request.path
    world.grade_next(result(10))
    assert "Next in the queue" in student.read(f"{url}/state")
    world.grade_next(result(80))
    assert "80 / 100" in student.read(f"{url}/state")
    assert 'http-equiv="refresh"' not in student.get(url).text
    assert student.get(f"{url}/download").data == WORK[1]


def test_an_unusable_upload_is_refused_with_its_cause(world):
    for named, cause in [([("Other.java", b"class Other {}")], "Meter.java"), ([], "No files")]:
        reply = upload(world, "student", *named)
        assert reply.status_code == 422
        assert cause in text_of(reply).partition("was not accepted")[2].partition("attempt")[0]
    too_large = world.browser("student").post(
        f"{world.assignment_url}/submissions",
        content_type="multipart/form-data; boundary=x",
        environ_overrides={"CONTENT_LENGTH": str(2 * MAX_UPLOAD_BYTES)},
    )
    assert "The limit is 50 MB" in text_of(too_large)
    assert stored(world) == 0


def test_a_full_disk_is_a_clear_refusal(world, monkeypatch):
    def full(*arguments, **options):
        raise StorageFull

    monkeypatch.setattr(intake, "submit", full)
    reply = upload(world, "student", WORK)
    assert reply.status_code == 507
    assert "was not saved" in text_of(reply)


def test_the_deadline_is_judged_by_when_the_request_arrived(world, monkeypatch):
    due = utc_now() - timedelta(hours=1)
    world.set_deadline(due)
    assert "takes no more uploads" in world.browser("student").read(world.assignment_url)
    for arrival, count in [(due + timedelta(microseconds=1), 0), (due, 1)]:
        monkeypatch.setattr("gradeline_server.web.guard.utc_now", lambda arrival=arrival: arrival)
        reply = upload(world, "student", WORK)
        assert stored(world) == count
        assert ("The deadline was" in text_of(reply)) == (count == 0)
    monkeypatch.undo()
    assert upload(world, "ta", WORK).status_code == 200


def test_the_best_score_counts(world):
    for score in (40, 90, 60):
        world.hand_in("student", result(score))
    world.hand_in("student", GRADER_ERROR)
    world.hand_in("ta", result(100))
    world.hand_in("student")
    student = world.browser("student")
    assert "90 / 100" in student.read(world.course_url)
    assert "90 / 100 Counts" in student.read(f"{world.assignment_url}/submissions")
    scores = world.browser("instructor").read(f"{world.assignment_url}/scores")
    assert "The classmate classmate Nothing submitted" in scores
    assert "The student student 90 / 100 Provisional Has a grader error 1 in the queue" in scores
    assert "100 / 100" not in scores


def everything_students_get(world, submission):
    student, program = world.browser("student"), world.program("student")
    own = f"/submissions/{submission.id}"
    pages = [world.course_url, world.assignment_url, f"{world.assignment_url}/submissions", own]
    pages += [f"{own}/state", f"{own}/attachments/1", f"{own}/attachments/2"]
    calls = [f"/api{own}", f"/api{world.assignment_url}/submissions"]
    return "".join(
        [text_of(student.get(url)) for url in pages] + [program.get(u).text for u in calls]
    )


def test_hints_show_nothing_of_a_hidden_test(world):
    submission = world.hand_in("student", result())
    seen = everything_students_get(world, submission)
    assert "time stops at zero" in seen
    assert SECRET not in seen
    assert SECRET in world.browser("ta").read(f"/submissions/{submission.id}")


def test_after_due_opens_at_the_deadline_or_on_release(world):
    world.hand_in("student", result(20))
    submission = world.hand_in("student", result(73.57, Visibility.AFTER_DUE))

    def is_open():
        seen = everything_students_get(world, submission)
        assert ("73.57" in seen) == (SECRET in seen) == ("Counts" in seen)
        return SECRET in seen

    assert not is_open()
    world.set_deadline(utc_now() + timedelta(hours=1))
    assert not is_open()
    for released in ("yes", "no"):
        world.browser("instructor").submit(
            f"{world.assignment_url}/release", {"released": released}
        )
        assert is_open() == (released == "yes")
    world.set_deadline(utc_now())
    assert is_open()

    submission = world.hand_in("student", result(91.37, Visibility.AFTER_RELEASE))
    assert "91.37" not in everything_students_get(world, submission)
    assert "Release the rest" in world.browser("instructor").read(
        f"{world.assignment_url}/settings"
    )
    world.browser("instructor").submit(f"{world.assignment_url}/release", {"released": "yes"})
    assert "91.37" in everything_students_get(world, submission)


def test_a_hidden_score_stays_hidden_after_the_deadline(world):
    submission = world.hand_in("student", result(73.57, Visibility.HIDDEN))
    world.set_deadline(utc_now())
    assert "73.57" not in everything_students_get(world, submission)
    assert "73.57" in world.browser("ta").read(f"{world.assignment_url}/scores")


def test_an_attachment_is_a_download_and_never_a_page(world):
    submission = world.hand_in("student", result())
    reply = world.browser("student").get(f"/submissions/{submission.id}/attachments/1")
    assert reply.data == b"<script>"
    assert reply.mimetype == "application/octet-stream"
    assert reply.headers["Content-Disposition"] == "attachment; filename=plot.html"


def test_grader_errors_stand_out_and_are_regraded(world):
    submission = world.hand_in("student", GRADER_ERROR)
    ta, url, scores = world.browser("ta"), f"/submissions/{submission.id}", "/scores"
    assert GRADER_ERROR.message not in everything_students_get(world, submission)
    assert GRADER_ERROR.message in ta.read(url)
    assert "1 submission has a grader error" in ta.read(world.assignment_url + scores)
    assert "Queued 1" in text_of(ta.submit(f"{world.assignment_url}/regrade-errors"))
    world.grade_next(result(55))
    assert "grader error" not in ta.read(world.assignment_url + scores)

    assert "graded again" in text_of(ta.submit(f"{url}/regrade"))
    world.grade_next(GRADER_ERROR)
    assert all(each in ta.read(url) for each in ("55 / 100", GRADER_ERROR.message))
    assert GRADER_ERROR.message not in everything_students_get(world, submission)
    assert "has a grader error" in ta.read(world.assignment_url + scores)

    instructor = world.browser("instructor")
    instructor.submit(f"{url}/regrade")
    world.grade_next(result(65))
    log = instructor.read(f"{world.course_url}/audit")
    assert log.count("asked to regrade") == 3
    assert "into 65" in log


def test_lists_are_paged_and_take_a_constant_number_of_queries(world):
    ta, scores = world.browser("ta"), f"{world.assignment_url}/scores"
    student, program = world.browser("student"), world.program("ta")

    def queries():
        made = []

        def note(*details):
            made.append(details)

        event.listen(world.database.engine, "before_cursor_execute", note)
        ta.read(scores), ta.read(f"{world.course_url}/members")
        student.read(f"{world.assignment_url}/submissions")
        program.get(f"/api{world.assignment_url}/submissions")
        event.remove(world.database.engine, "before_cursor_execute", note)
        return len(made)

    world.hand_in("student", GRADER_ERROR)
    world.hand_in("student", result())
    few = queries()
    with world.database.write() as session:
        rows = [{"username": f"s{n}", "name": f"A {n:03}"} for n in range(120)]
        added = session.scalars(insert(User).returning(User), rows).all()
        members = [{"course_id": world.course.id, "user_id": each.id} for each in added]
        session.execute(insert(Member).values(role="student"), members)
    world.users |= {each.username: each for each in added}
    for name in ("s1", "s2", "s3", "student", "student"):
        world.hand_in(name, GRADER_ERROR if name == "s1" else result())
    assert few > 0
    assert queries() <= few
    assert "A 049" in ta.read(scores) and "A 050" not in ta.read(scores)
    assert "A 050" in ta.read(f"{scores}?page=2")
    assert "A 007" in ta.read(f"{scores}?q=s7")
