"""Lays out /autograder as Gradescope does, and runs what is there."""

import json
import re

from gradeline_sdk import (
    Context,
    Files,
    GraderError,
    Image,
    ImageOptions,
    Outcome,
    Printout,
    ToolFailure,
    Visibility,
)

from .metadata import Settings, metadata
from .results import UnreadableResults, read_results

RUN, SET_UP = "run_autograder", "setup.sh"
RESULTS = "/autograder/results/results.json"
START = """
    mkdir -p results submission && rm -f results/results.json
    /autograder/run_autograder
"""
DETAIL_BYTES = 20_000


class GradescopeOptions(ImageOptions):
    source: str = "reference"
    """The folder that holds `run_autograder`, `setup.sh` and the rest of the autograder."""


def prepare(context: Context, options: GradescopeOptions) -> None:
    _image(context, options, context.assignment_files(options.source))


def grade(context: Context, options: GradescopeOptions) -> Outcome:
    source, project = context.assignment_files(options.source), context.project
    image, settings = _image(context, options, source), Settings.of(context)
    handed_in = {**placed(project.unconcealed, source), **project.provided, **project.data}
    files = {f"autograder/submission/{path}": content for path, content in handed_in.items()}
    files["autograder/submission_metadata.json"] = json.dumps(metadata(settings)).encode()
    done = image.run(("bash", "-c", START), files, RESULTS)
    try:
        if done.limit:
            raise UnreadableResults(f"It ran into its {done.limit} limit.")
        if RESULTS not in done.files:
            raise UnreadableResults(f"It wrote no {RESULTS}.")
        results = read_results(done.files[RESULTS])
    except UnreadableResults as error:
        advice = image.why_stopped(done) or (
            "Check that your files have the names that the assignment asks for, that they "
            "compile, and that they don't print or exit when they are only loaded."
        )
        printed = done.stdout[-DETAIL_BYTES:].decode(errors="replace")
        raise ToolFailure(
            f"The autograder gave no result for this submission. {advice}",
            f"{error} Its exit status was {done.exit_code}.\n{printed}",
        ) from None
    outcome = results.outcome(done.stdout)
    if results.maximum and round(results.maximum, 2) not in settings.step_points:
        text = (
            f"The tests' maxima add up to {results.maximum:g}, which the step's `points` is not. "
            "If students should be graded out of that, change `points`."
        )
        note = Printout(title="Check the maximum", text=text, visibility=Visibility.HIDDEN)
        return outcome.model_copy(update={"printouts": (*outcome.printouts, note)})
    return outcome


def placed(own: Files, source: Files) -> Files:
    """Puts back enclosing folders that the upload lost, if the autograder looks for them."""
    scripts = (it for path, it in source.items() if path == RUN or path.endswith((".sh", ".py")))
    pattern = rb"/autograder/submission/([\w.-]+(?:/[\w.-]+)*/?)"
    named = {path.decode() for script in scripts for path in re.findall(pattern, script)}
    if {path.partition("/")[0] for path in named} & {path.partition("/")[0] for path in own}:
        return own
    lost = {name.removesuffix(path) for name in named for path in own if name.endswith(f"/{path}")}
    lost = lost or {name for name in named if name.endswith("/")}
    if len(lost) != 1 or ".." in (folder := lost.pop()) or "./" in folder:
        return own
    return {folder + path: content for path, content in own.items()}


def _image(context: Context, options: GradescopeOptions, source: Files) -> Image:
    if RUN not in source:
        raise GraderError(f"The assignment has no {options.source}/{RUN}.")
    # Gradescope too takes these two as Windows saves them.
    scripts = {
        name: source.get(name, b"").removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        for name in (RUN, SET_UP)
    }
    files = {f"autograder/source/{path}": it for path, it in {**source, **scripts}.items()}
    files[f"autograder/{RUN}"] = scripts[RUN]
    return Image.set_up(context, options, "/autograder", files, f"/autograder/source/{SET_UP}")
