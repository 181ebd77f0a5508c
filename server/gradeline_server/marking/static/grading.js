// The grading page's buttons and keys.

import * as composer from "./composer.js";
import { all, announce, desk, focus, on, poll, send, settled, toast } from "./desk.js";
import { goOn, prefetch } from "./next.js";
import * as selection from "./selection.js";

const KEYS_OFF = "gradeline-keys-off";

const factsOf = (element) => JSON.parse(element?.closest(".report-comment")?.querySelector("[data-mark]").dataset.mark ?? "null");
const target = (element) => (({ mark, revision }) => ({ mark, revision }))(factsOf(element));

let lastCommentId = null;
let deleted = null;
let leaving = false;

async function say(text, fields) {
  const reply = await send(fields);
  if (!reply.refusal) announce(text);
  return reply;
}

function focusOn({ mark }) {
  const comment = document.getElementById(`comment-${mark}`);
  if (comment && !document.activeElement.closest("form")) focus(comment, { preventScroll: true });
}

/** A second press while the first is under way must not finish the next submission unseen. */
async function leave(first) {
  if (leaving || !composer.mayLeave()) return;
  leaving = true;
  try {
    await settled();
    if (!composer.mayLeave()) return;
    const reply = await first();
    if (!reply.refusal) await goOn(reply.taken);
  } finally {
    leaving = false;
  }
}

const actions = {
  write: (button) => composer.write(button.dataset.kind),
  cancel: composer.close,
  edit: (element) => (focus(element.closest(".report-comment")), composer.edit(factsOf(element))),
  give: ({ dataset }) => say(`Gave ${dataset.title}.`, { action: "add", kind: "item", item: dataset.item, ...selection.place() }),
  waive: ({ dataset }) => say("Waived.", { action: "waive", finding: dataset.finding, result: desk().dataset.result }).then(focusOn),
  keep: (element) => say("Kept.", { action: "keep", ...target(element), ...selection.place() }).then(focusOn),
  keepWhole: (element) => say("Kept.", { action: "keep", ...target(element) }).then(focusOn),
  see: (box) => send({ action: "see", file: box.dataset.file, seen: box.checked }),
  reopen: () => say("Reopened.", { action: "reopen" }),
  carry: () => say("The comments are here.", { action: "carry" }),
  stand: () => say("Kept as it is.", { action: "stand" }),
  help: () => document.getElementById("keys").showModal(),
  skip: () => leave(() => ({})),
  finish: () => leave(() => send({ action: "finish", revision: desk().dataset.revision, leaving: true })),
  async remove(element) {
    const { mark, revision } = target(element);
    if ((await send({ action: "delete", mark, revision })).refusal) return;
    deleted = { mark, revision: revision + 1 };
    toast("Deleted.", { undo });
    selection.reveal();
  },
};

function undo() {
  if (deleted) say("Restored.", { action: "restore", ...deleted }).then(focusOn);
  deleted = null;
}

function tickFile() {
  const path = selection.currentFile()?.dataset.path ?? all("[data-file]").find((box) => !box.checked)?.dataset.file;
  if (!path) return;
  send({ action: "see", file: path, seen: true });
  if (!selection.currentFile()) selection.stepFile(1);
  selection.stepFile(1);
}

/** Presses a button of the finding or comment that the keyboard is on. */
const press = (name) => () => document.activeElement.closest(".report-note, .report-comment")?.querySelector(`[data-do=${name}]`)?.click();

const keys = {
  j: () => selection.step(1),
  k: () => selection.step(-1),
  J: () => selection.step(1, true),
  K: () => selection.step(-1, true),
  "]": () => selection.stepFile(1),
  "[": () => selection.stepFile(-1),
  n: () => selection.stepNote(1),
  p: () => selection.stepNote(-1),
  c: () => composer.write("comment"),
  s: () => composer.write("suggestion"),
  d: () => composer.write("deduction"),
  e: () => composer.write("credit"),
  w: press("waive"),
  x: press("remove"),
  u: undo,
  m: () => document.getElementById(lastCommentId) && actions.keep(document.getElementById(lastCommentId)),
  v: tickFile,
  f: actions.finish,
  ".": actions.skip,
  "?": actions.help,
  Escape: () => (selection.select(null), announce("The whole submission"), toast("")),
};
for (let number = 1; number <= 9; number++) keys[number] = () => all("[data-item]")[number - 1]?.click();

const REPEATABLE = new Set("jkJKnp[]");
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("form.marking-composer, dialog, textarea, select, input:not([type=checkbox])");
  // Many keyboards need AltGr, or Option, for the brackets.
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
  if (isTyping || isShortcut) return;
  const arrow = ARROWS[event.key];
  if (arrow && event.target.matches(".marking-page") && selection.isOnPage()) selection.nudge(...arrow.map((each) => each * (event.shiftKey ? 1 : 5)));
  else if (arrow?.[1] && event.target.matches(".line")) selection.step(arrow[1], event.shiftKey);
  else if (event.key === "Enter" && event.target.matches(".report-comment")) press("edit")();
  else if (Object.hasOwn(keys, event.key) && !localStorage.getItem(KEYS_OFF)) {
    if (!leaving && (!event.repeat || REPEATABLE.has(event.key))) keys[event.key]();
  } else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  // The second click of a double click would land on the next submission's button.
  if (button && event.detail < 2) actions[button.dataset.do](button);
});
document.addEventListener("focusin", (event) => (lastCommentId = event.target.closest(".report-comment")?.id ?? lastCommentId));

const keysOn = document.getElementById("keys-on");
keysOn.checked = !localStorage.getItem(KEYS_OFF);
keysOn.addEventListener("change", () => (keysOn.checked ? localStorage.removeItem(KEYS_OFF) : localStorage.setItem(KEYS_OFF, "yes")));

on("arrived", () => ((deleted = lastCommentId = null), toast("")));
on("refreshed", () => document.activeElement === document.body && selection.refocus());
poll();
prefetch();
