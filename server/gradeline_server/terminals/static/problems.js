// Lists what the compiler or the last report found.

import { button, make } from "../editor/dom.js";

const section = document.getElementById("problems");
const WORDS = { error: "Error", warning: "Warning", note: "Note" };

/** `goTo(problem)` gives the function that shows its line, if it can be shown. */
export function listProblems(problems, goTo = () => null) {
  const item = (problem) => {
    const place = problem.line ? `${problem.file}, line ${problem.line}` : problem.file;
    const show = goTo(problem);
    return make(
      `li.is-${problem.severity}`,
      {},
      make("b", {}, WORDS[problem.severity]),
      place && [" in ", show ? button(place, show, {}, "link") : place],
      make("pre.lines", {}, problem.message),
      problem.explanation && make("p", {}, problem.explanation),
    );
  };
  section.hidden = !problems.length;
  section.querySelector("ul").replaceChildren(...problems.map(item));
}
