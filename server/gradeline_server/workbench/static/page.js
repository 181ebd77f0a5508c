// Puts the editor's page together.

import { make } from "../editor/dom.js";
import { library } from "../terminals/libraries.js";
import { listProblems } from "../terminals/problems.js";
import { request, requestJson } from "../terminals/requests.js";
import * as terminal from "../terminals/terminal.js";
import { codeMirrorArea } from "./code_mirror.js";
import { Draft } from "./draft.js";
import { FileRow } from "./files.js";
import { forbidPasting } from "./no_paste.js";
import { answer, notify, showSaving } from "./notices.js";
import { plainArea } from "./plain_area.js";

const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("workbench-data").textContent);
const earlier = () => make("a", { href: settings.earlierUrl }, "Earlier versions");
const statement = document.querySelector(".workbench-statement");
if (statement) statement.open = matchMedia("(min-width: 64rem)").matches;
if (settings.noPaste) forbidPasting(byId("code"));

const draft = new Draft(settings);
draft.addEventListener("set-aside", () => notify("warn", "This browser had typing that was never saved, and your draft has changed since. That typing is kept under ", earlier(), "."));
const [codeMirror] = await Promise.all([library("codemirror.js"), draft.recover()]);

function typed(path, text) {
  draft.texts.set(path, text);
  draft.changed();
}
const area = codeMirror ? codeMirrorArea(codeMirror, byId("code"), typed) : plainArea(byId("code"), typed);
const files = new FileRow(draft, area, (path) => {
  history.replaceState({ path }, "");
  terminal.forgetChoice();
});

/** A report names files from the project's root, which may be a folder of the draft. */
const pathOf = (file) => (draft.texts.has(file) ? file : draft.paths.find((path) => path.endsWith(`/${file}`)));

function showProblems(found) {
  const problems = found.map((problem) => ({ ...problem, path: pathOf(problem.file) }));
  const placed = problems.filter(({ path, line }) => line && draft.texts.has(path));
  const errors = placed.filter(({ severity }) => severity === "error");
  for (const [path, text] of draft.texts) area.mark(path, text, placed.filter((problem) => problem.path === path));
  files.broken = new Set(errors.map(({ path }) => path));
  files.draw();
  const goTo = (problem) => () => {
    files.open(problem.path);
    area.goTo(problem);
  };
  listProblems(problems, (problem) => placed.includes(problem) && goTo(problem));
}

function lock(message) {
  area.lock(true);
  terminal.stop(message);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const button of document.querySelectorAll("[data-changes]")) button.disabled = true;
  notify("warn", message);
}

async function savedFields() {
  await draft.save();
  return { csrf_token: draft.csrfToken, revision: draft.revision };
}

/** A button that sends the draft, and goes to the report. `ask` may add fields, or call it off. */
function sends(button, ask = async () => ({})) {
  button?.addEventListener("click", async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    notify();
    try {
      const more = await ask();
      if (more) location.assign((await requestJson(button.dataset.url, { ...(await savedFields()), ...more })).url);
    } catch (trouble) {
      const unsure = "It may not have arrived: try again, or look at your submissions.";
      notify("bad", trouble.kind === "offline" ? `${trouble.message} ${unsure}` : `Nothing was sent. ${trouble.message}`);
      draft.refresh();
    } finally {
      button.ariaBusy = null;
    }
  });
}

async function acceptCost() {
  draft.saveSoon();
  byId("submit-cost").innerHTML = await request(settings.costUrl);
  const { ask, noCredit } = byId("submit-cost").firstElementChild.dataset;
  byId("confirming-cost").replaceChildren(...[...byId("submit-cost").querySelectorAll("p")].map((each) => make("p", {}, each.textContent)));
  byId("confirming").querySelector(".primary").textContent = noCredit ? "Check it for no credit" : "Yes, submit";
  return (!ask || (await answer(byId("confirming")))) && (noCredit ? { no_credit: "1" } : {});
}

sends(byId("practice"));
sends(byId("submit"), acceptCost);
byId("run")?.addEventListener("click", () => {
  const prepare = async () => ({ ...(await savedFields()), program: files.current ?? "" });
  terminal.run(prepare, (problems, hasStarted) => {
    showProblems(problems);
    if (hasStarted || !files.broken.size) return;
    byId("problems").querySelector("button").click();
    byId("problems").querySelector("li").scrollIntoView({ block: "nearest" });
  });
});

draft.addEventListener("status", () => showSaving(draft, settings.signInUrl));
draft.addEventListener("replaced", () => {
  files.open(files.current);
  showProblems([]);
});
draft.addEventListener("displaced", () => notify("warn", "Your draft was also changed in another tab or on another device. What you see here is saved, and the other is kept under ", earlier(), "."));
draft.addEventListener("time-up", () => lock("Your time is up. Your last typing came too late for the draft, but it is kept where your instructor can see it."));
document.addEventListener("exam-time-up", () => {
  lock("Your time is up, so this can only be read.");
  draft.saveSoon();
});

for (const name of ["focus", "online", "pageshow"]) addEventListener(name, () => draft.refresh());
addEventListener("blur", () => draft.saveSoon());
document.addEventListener("visibilitychange", () => (document.hidden ? draft.saveSoon() : draft.refresh()));
addEventListener("beforeunload", (event) => draft.isSaved || event.preventDefault());
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target])");
  if (!link || draft.isSaved || draft.trouble || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  draft.save().then(() => link.click(), () => {});
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  draft.saveSoon();
});

const named = (name) => draft.paths.find((path) => `/${path}`.endsWith(`/${name}`));
files.open(history.state?.path, ...settings.firstFiles.map(named));
if (draft.revision === settings.state.revision) showProblems(settings.state.problems);
showSaving(draft, settings.signInUrl);
if (settings.locked) lock(settings.locked);
