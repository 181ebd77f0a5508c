// The form in which a comment is written, and what it suggests while one types.

import { all, announce, desk, on, send, toast } from "./desk.js";
import { describe, elementsAt, place, reveal } from "./selection.js";

const SUGGEST_AFTER_MS = 100;
const MAX_ITEMS = 5;

/** `{ form, fields, code, first }`: `fields` say which mark it changes, or where a new one goes. */
let open = null;

const signed = (points) => (points < 0 ? `−${-points} ` : points > 0 ? `+${points} ` : "");
const typed = (form) => `${form.elements.text.value}\n${form.elements.replacement.value}`;
const isUnsaved = () => open && !open.saving && typed(open.form) !== open.first;

/** False, with the keyboard in the form, if something is written there. */
export function mayLeave() {
  if (!isUnsaved()) close();
  else {
    open.form.querySelector(".error").textContent = "Save this comment, or cancel it, first.";
    open.form.elements.text.focus();
  }
  return !open;
}

export function close() {
  const was = open;
  open = null;
  was?.form.remove();
  if (was?.fields.mark) document.getElementById(`comment-${was.fields.mark}`)?.focus();
  else if (was) reveal();
}

function attach() {
  const comment = document.getElementById(`comment-${open.fields.mark}`);
  (comment ?? elementsAt(open.fields).at(-1) ?? document.getElementById("whole")).after(open.form);
}

function showKind() {
  const { form } = open;
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(form.elements.kind.value);
}

function begin(fields, values, where, code = "") {
  if (!mayLeave()) return;
  const form = document.getElementById("composer").content.firstElementChild.cloneNode(true);
  const categories = all("[data-category]").map((each) => new Option(each.dataset.title, each.dataset.category));
  form.elements.category.append(new Option("None", ""), ...categories);
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value ?? "";
  form.querySelector("[data-where]").textContent = where;
  form.addEventListener("submit", (event) => (event.preventDefault(), save()));
  form.addEventListener("keydown", onKey);
  form.elements.kind.addEventListener("change", showKind);
  form.elements.text.addEventListener("input", suggestSoon);
  open = { form, fields, code, first: typed(form) };
  showKind();
  attach();
  form.elements.text.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

export function write(kind) {
  const code = elementsAt().map((line) => line.querySelector("code")?.textContent ?? "").join("\n");
  begin({ action: "add", ...place() }, { kind, replacement: code }, `About ${describe()}`, code);
}

export function edit({ mark, revision, item, kind, title, text, replacement, points, category }) {
  const values = { kind, text, replacement, category, points: points || 1 };
  begin({ action: "change", mark, revision, item }, values, title ? `A note with “${title}”` : "Editing");
}

async function save(instead = {}) {
  const mine = open;
  if (mine.saving) return;
  const values = Object.fromEntries(new FormData(mine.form));
  if (values.replacement === mine.code) values.replacement = "";
  // It closes at once, so that the next keys move on. If the server refuses, it comes back.
  mine.saving = true;
  close();
  const reply = await send({ ...mine.fields, ...values, ...instead }, { quiet: true });
  if (!reply.refusal) return announce("Saved.");
  mine.saving = false;
  mine.fields.revision = reply.revision ?? mine.fields.revision;
  if (isUnsaved()) return toast(`${reply.refusal} You had written: ${values.text}`, { bad: true });
  close();
  open = mine;
  attach();
  mine.form.querySelector(".error").textContent = reply.refusal;
  mine.form.elements.text.focus();
}

let suggestTimer;
function suggestSoon() {
  clearTimeout(suggestTimer);
  offer([]);
  suggestTimer = setTimeout(suggest, SUGGEST_AFTER_MS);
}

async function suggest() {
  const mine = open;
  const text = mine?.form.elements.text.value.trim() ?? "";
  if (text.length < 2 || text.length > 200 || ["item", "waiver"].includes(mine.form.elements.kind.value)) return;
  const words = text.toLowerCase().split(/\s+/);
  const items = all("[data-item]")
    .map(({ dataset }) => ({ item: dataset.item, text: dataset.title, points: Number(dataset.points) }))
    .filter((item) => words.every((word) => item.text.toLowerCase().includes(word)));
  const url = `${desk().dataset.earlierUrl}?${new URLSearchParams({ q: text })}`;
  const earlier = await fetch(url).then((response) => response.json()).catch(() => []);
  if (open === mine && mine.form.elements.text.value.trim() === text) offer([...items.slice(0, MAX_ITEMS), ...earlier]);
}

function offer(choices) {
  const list = open.form.querySelector("[role=listbox]");
  const options = choices.map((choice, at) => {
    const option = Object.assign(document.createElement("li"), { id: `composer-choice-${at}`, role: "option" });
    option.textContent = `${choice.item ? "Rubric: " : ""}${signed(choice.points)}${choice.text}`;
    option.addEventListener("click", () => take(choice));
    return option;
  });
  list.replaceChildren(...options);
  list.hidden = !options.length;
  open.form.elements.text.removeAttribute("aria-activedescendant");
  if (options.length) announce(`${options.length} suggested. Press the down arrow to choose.`);
}

function take(choice) {
  offer([]);
  if (choice.item) return save({ kind: "item", item: choice.item, text: "" });
  const { text, kind, points, category } = open.form.elements;
  [text.value, kind.value, points.value, category.value] = [choice.text, choice.kind, Math.abs(choice.points) || 1, choice.category_id ?? ""];
  showKind();
  text.focus();
}

function onKey(event) {
  if (event.isComposing) return;
  const { text } = open.form.elements;
  const options = [...open.form.querySelectorAll("[role=option]")];
  const at = options.findIndex((each) => each.ariaSelected === "true");
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") options.length ? offer([]) : close();
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save();
  else if (event.key === "Enter" && event.target === text && !event.shiftKey) at < 0 ? save() : options[at].click();
  else if (direction && event.target === text && options.length) {
    const next = options.at(at < 0 && direction < 0 ? -1 : (at + direction) % options.length);
    for (const each of options) each.ariaSelected = String(each === next);
    text.setAttribute("aria-activedescendant", next.id);
  } else return;
  event.preventDefault();
  event.stopPropagation();
}

on("refreshed", () => open && attach());
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
