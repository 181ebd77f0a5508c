// What a new comment is about: some lines, a point on a page, or the whole submission.

import { all, announce, desk, focus, on } from "./desk.js";

/** `{ file, anchor, head }` for lines, `{ file, page, x, y }` for a point, or null. */
let selection = null;

const fileOf = (element) => element.closest(".report-file").dataset.path;
const numberOf = (line) => Number(line.firstElementChild.textContent);
const fileNamed = (path) => all(".report-file").find((each) => each.dataset.path === path);
const stops = () => all(".report-file[open] :is(.line, .marking-page)");
const within = (value) => Math.round(Math.min(100, Math.max(0, value)) * 10) / 10;

export function place() {
  if (!selection) return {};
  const { file, anchor, head, page, x, y } = selection;
  if (page) return { file, page, x_percent: x, y_percent: y };
  return { file, first_line: Math.min(anchor, head), last_line: Math.max(anchor, head) };
}

export function describe({ file, page, x_percent, y_percent, first_line, last_line } = place()) {
  if (!file) return "the whole submission";
  if (page) return `${file}, page ${page}, ${Math.round(x_percent)}% across and ${Math.round(y_percent)}% down`;
  return `${file}, ${first_line === last_line ? `line ${first_line}` : `lines ${first_line}–${last_line}`}`;
}

/** The lines or the page at a place. */
export function elementsAt({ file, page, first_line, last_line } = place()) {
  const found = [...(fileNamed(file)?.querySelectorAll(page ? ".marking-page" : ".line") ?? [])];
  return page ? found.slice(page - 1, page) : found.slice(first_line - 1, last_line);
}

const head = () => selection && elementsAt({ ...place(), first_line: selection.head, last_line: selection.head })[0];
export const isOnPage = () => Boolean(selection?.page);
export const currentFile = () => document.activeElement.closest(".report-file") ?? head()?.closest(".report-file");

function draw() {
  for (const each of all(".is-selected")) each.classList.remove("is-selected");
  for (const each of all(".marking-point")) each.remove();
  for (const each of elementsAt()) each.classList.add("is-selected");
  if (isOnPage() && head()) {
    const point = Object.assign(document.createElement("span"), { className: "marking-point" });
    Object.assign(point.style, { left: `${selection.x}%`, top: `${selection.y}%` });
    head().append(point);
  }
  document.getElementById("selected").textContent = describe();
}

export const refocus = () => head() && focus(head(), { preventScroll: true });

/** Puts the keyboard back at the selection. */
export function reveal() {
  const element = head();
  if (!element) return;
  focus(element, { preventScroll: true });
  (element.querySelector(".marking-point") ?? element).scrollIntoView({ block: "nearest" });
}

export function select(element, { extend = false, x = 50, y = 10 } = {}) {
  if (!element) selection = null;
  else if (element.matches(".marking-page")) selection = { file: fileOf(element), page: Number(element.dataset.page), x: within(x), y: within(y) };
  else {
    const [file, number] = [fileOf(element), numberOf(element)];
    const keeps = extend && selection?.file === file;
    selection = { file, anchor: keeps ? selection.anchor : number, head: number };
  }
  draw();
}

/** The first of `elements` after `from`, or the last before it. */
function beside(elements, from, direction) {
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = elements.filter((each) => from.compareDocumentPosition(each) & side && !each.contains(from));
  return beyond.at(direction > 0 ? 0 : -1);
}

function position() {
  const note = document.activeElement.closest(".report-note, .report-comment");
  return note ?? head();
}

export function step(direction, extend) {
  const from = extend ? head() : position();
  const onScreen = () => stops().find((each) => each.getBoundingClientRect().bottom > 40);
  const next = from ? beside(stops(), from, direction) : onScreen();
  if (!next || (extend && selection && fileOf(next) !== selection.file)) return;
  select(next, { extend });
  reveal();
  if (extend || isOnPage()) announce(describe());
}

export function nudge(across, down) {
  select(head(), { x: selection.x + across, y: selection.y + down });
  reveal();
  announce(describe());
}

export function stepFile(direction) {
  const [files, from] = [all(".report-file"), currentFile()];
  const file = from ? files[files.indexOf(from) + direction] : files[0];
  if (!file) return false;
  file.open = true;
  select(file.querySelector(".line, .marking-page"));
  file.scrollIntoView();
  focus(head() ?? file.querySelector("summary"), { preventScroll: true });
  announce(file.dataset.path);
  return true;
}

export function stepNote(direction) {
  const notes = all(".report-note, .report-comment").filter((each) => each.checkVisibility());
  const note = position() ? beside(notes, position(), direction) : notes[0];
  if (!note) return;
  const line = note.closest(".report-lines") && beside([...note.parentElement.querySelectorAll(".line")], note, -1);
  if (line) select(line);
  focus(note, { preventScroll: true });
  note.scrollIntoView({ block: "nearest" });
}

document.addEventListener("mousedown", (event) => {
  // Shift and a click would also select the text between.
  if (event.shiftKey && event.target.closest(".line")) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const page = event.target.closest(".marking-page");
  const dragged = getSelection();
  const [first, last] = [dragged.anchorNode, dragged.focusNode].map((node) => (node instanceof Element ? node : node?.parentElement)?.closest(".line"));
  const line = event.target.closest(".line");
  if (page) {
    const box = page.getBoundingClientRect();
    select(page, { x: ((event.clientX - box.left) / box.width) * 100, y: ((event.clientY - box.top) / box.height) * 100 });
  } else if (!event.shiftKey && !dragged.isCollapsed && first && last && event.target.matches(".report-lines, .line, .line *")) {
    select(first);
    select(last, { extend: true });
  } else if (line) {
    event.preventDefault();
    select(line, { extend: event.shiftKey });
  } else return;
  if (dragged.isCollapsed && !desk().querySelector(".marking-composer")) focus(head(), { preventScroll: true });
});

on("refreshed", draw);
on("arrived", () => select(null));
