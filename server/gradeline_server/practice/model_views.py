"""A student runs the model solution on input of their own."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import StringField, TextAreaField
from wtforms.validators import Length

from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..database import storable
from ..exams.current import admit_work
from ..refusal import Refusal
from ..terminals.arguments import split_arguments
from ..web.access import MEMBERS, visit
from ..web.forms import Form
from ..web.routes import Routes
from ..web.site import reading, site
from .models import ModelRun
from .services import MODEL_RUNS_PER_HOUR, model_runs_of, start_model_run

MAX_INPUT_CHARACTERS = 20_000
CODE = {"spellcheck": "false", "autocapitalize": "off", "class": "model-input"}

routes = Routes()


class InputForm(Form):
    input = TextAreaField(
        "Input",
        [Length(max=MAX_INPUT_CHARACTERS, message="Give at most %(max)d characters.")],
        description="Everything that you would type to the program, one answer to a line.",
        render_kw={"rows": 6, **CODE},
    )
    arguments = StringField(
        "Arguments", description="Only if the program takes any.", render_kw=CODE
    )


@routes.form("/assignments/<id:assignment>/model", MEMBERS)
def model(assignment: Assignment) -> ResponseReturnValue:
    latest, is_offered = _latest(assignment), current_folder(assignment).model_runs
    form = InputForm(obj=latest)
    if request.method == "POST" and not is_offered:
        raise Refusal("Your instructor hasn't allowed running the model solution here.")
    if form.accepted():
        with form.refusals_at(form.arguments):
            split_arguments(form.arguments.data or "")
    if request.method == "POST" and not form.errors:
        with form.refusals_at(form.input):
            _start(assignment, form.input.data or "", form.arguments.data or "")
            return redirect(url_for("practice.model", assignment=assignment), 303)
    return form.page(
        "practice/model.html",
        assignment=assignment,
        run=latest,
        is_offered=is_offered,
        runs_per_hour=MODEL_RUNS_PER_HOUR,
    )


@routes.get("/assignments/<id:assignment>/model/state", MEMBERS)
def model_state(assignment: Assignment) -> ResponseReturnValue:
    return render_template("practice/model_state.html", run=_latest(assignment))


def _latest(assignment: Assignment) -> ModelRun | None:
    with reading() as session:
        return session.scalar(model_runs_of(assignment.id, visit().user.id).limit(1))


def _start(assignment: Assignment, typed: str, arguments: str) -> None:
    admit_work(assignment, from_editor=True)
    text = storable(typed).replace("\r\n", "\n")
    text += "\n" if text and not text.endswith("\n") else ""
    user_id, now = visit().user.id, visit().arrived_at
    start_model_run(site().database, assignment.id, user_id, text, arguments, now)
