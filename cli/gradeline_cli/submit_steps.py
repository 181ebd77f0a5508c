"""The steps of `submit`: packing, agreeing to the cost, sending, and showing the report."""

import io
import json
import sys
import time
import zipfile
from pathlib import Path
from typing import Any

import click
from gradeline_feedback import Report, printable
from gradeline_pipeline import RejectedUpload, read_path
from gradeline_pipeline.uploads.limits import check_upload_size
from gradeline_sdk import matches

from .submit_client import Refused, Server, Unanswered

MAX_LISTED_FILES = 20
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.1, 3.0
MAX_UNANSWERED = 40


def pack(work: Path, assignment: dict[str, Any]) -> tuple[str, bytes]:
    """One file as it is, or a zip of a folder. Says what is in it."""
    ignored = assignment["ignored"]
    try:
        uploads = read_path(work, ignored)
        if work.is_dir():
            # Of what is ignored only the names go, which tell the server where a project begins.
            files = {path.partition("/")[2]: content for path, content in uploads}
            names, upload = [it for it in files if not matches(it, ignored)], _zipped(files)
        else:
            names, upload = [work.name], uploads[0]
        check_upload_size(len(upload[1]))
    except RejectedUpload as rejection:
        raise click.ClickException(printable(str(rejection))) from None
    if not names:
        raise click.ClickException(printable(f"{work.resolve()} has no files to send."))
    _say(f"For {assignment['title']}, from {work.resolve()}:")
    for name in names[:MAX_LISTED_FILES]:
        _say(f"  {name}")
    if len(names) > MAX_LISTED_FILES:
        _say(f"  and {len(names) - MAX_LISTED_FILES} more")
    return upload


def agree(cost: dict[str, Any], *, yes: bool, no_credit: bool) -> None:
    """With nobody to ask, only what is free goes ahead."""
    if no_credit:
        _say("This is only for feedback, and won't count.")
    elif not cost["accepted"]:
        advice = " For feedback alone, add --no-credit." if cost["takes_no_credit"] else ""
        raise click.ClickException(printable(cost["obstacle"] + advice))
    else:
        for sentence in cost["sentences"]:
            _say(sentence)
    if yes:
        return
    is_dear = cost["costs_something"] and not no_credit
    if sys.stdin.isatty():
        click.confirm("Submit?", default=not is_dear, abort=True, err=True)
    elif is_dear:
        raise click.ClickException("Nothing was sent. To accept that cost, add --yes.")


def send(server: Server, assignment_id: int, upload: tuple[str, bytes], *, no_credit: bool) -> int:
    path = f"/assignments/{assignment_id}/submissions"
    try:
        created = server.post(f"/api{path}", upload, {"no_credit": json.dumps(no_credit)})
    except Unanswered as error:
        raise Unanswered(
            f"{error.message} Your work may have arrived: look at {server.origin}{path} before "
            "you send it again."
        ) from None
    submission_id = int(created["id"])
    _say(f"Submitted, and safely stored: {server.origin}/submissions/{submission_id}")
    return submission_id


def show_report(
    server: Server, assignment: dict[str, Any], submission_id: int, *, as_json: bool
) -> bool:
    """Waits for it. Whether the submission was graded."""
    path = f"/api/submissions/{submission_id}"
    try:
        reply = _finished(server, path)
    except KeyboardInterrupt:
        _say("\nStopped waiting. Your submission stands, and its report will be at that address.")
        return False
    if as_json:
        click.echo(json.dumps(reply))
    else:
        _print(reply | server.get(f"{path}/sources"))
        _print_adjustments(server, assignment["course_id"], submission_id)
    return bool(reply["status"] == "graded")


def _finished(server: Server, path: str) -> dict[str, Any]:
    wait_seconds, unanswered, said = FIRST_WAIT_SECONDS, 0, ""
    while True:
        time.sleep(wait_seconds)
        wait_seconds = min(1.3 * wait_seconds, LONGEST_WAIT_SECONDS)
        try:
            reply = server.get(path)
        except (Unanswered, Refused) as error:
            unanswered += 1
            if unanswered > MAX_UNANSWERED or (isinstance(error, Refused) and error.status < 500):
                raise click.ClickException(f"{error.message} Your submission stands.") from None
            continue
        if reply["status"] not in ("queued", "running"):
            return reply
        news = f"Number {reply['place']} in the queue..." if reply["place"] else "Grading..."
        if news != said:
            _say(news)
        unanswered, said = 0, news


def _print(reply: dict[str, Any]) -> None:
    from gradeline_feedback.terminal import to_terminal
    from rich.console import Console

    for step in reply["steps"]:
        for attachment in step["attachments"]:
            attachment["content"] = b""
    # A newer server may send more than this version knows.
    report = Report.model_validate(reply, extra="ignore")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    Console().print(to_terminal(report, ""), crop=False)


def _print_adjustments(server: Server, course_id: int, submission_id: int) -> None:
    """The report has the automatic score alone, without a bonus or a penalty."""
    for row in server.get(f"/api/courses/{course_id}/grades")["items"]:
        for grade in row["grades"]:
            if grade["submission_id"] == submission_id and len(grade["lines"]) > 1:
                click.echo(f"\nYour grade: {grade['score']:g} / {grade['max_score']:g}")
                for line in grade["lines"]:
                    click.echo(printable(f"  {line['points']:+8g}  {line['label']}"))


def _zipped(files: dict[str, bytes]) -> tuple[str, bytes]:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for path, content in files.items():
            writer.writestr(path, content)
    return "work.zip", archive.getvalue()


def _say(text: str) -> None:
    click.echo(printable(text), err=True)
