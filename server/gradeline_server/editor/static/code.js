// Makes a text area comfortable for code: line numbers, indenting, and storing as one types.

import { autosave } from "./autosave.js";

const area = document.getElementById("code");
const gutter = document.getElementById("gutter");
const unit = /^\t/m.test(area.value) || /makefile$/i.test(area.dataset.path) ? "\t" : /^ {2}\S/m.test(area.value) ? "  " : "    ";
let tabLeaves = true;
let numbered = 0;

function numberLines() {
  const count = area.value.split("\n").length;
  if (count !== numbered) gutter.textContent = Array.from({ length: (numbered = count) }, (_, at) => at + 1).join("\n");
  gutter.scrollTop = area.scrollTop;
}

// Unlike setting the value, this keeps the browser's undo history.
const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
const lineStart = () => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

function indent(outward) {
  const { selectionStart, selectionEnd, value } = area;
  if (!outward && selectionStart === selectionEnd) return type(unit);
  const from = lineStart();
  const lineEnd = value.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const lines = value.slice(from, lineEnd < 0 ? value.length : lineEnd);
  const shifted = outward ? lines.replace(new RegExp(`^(\t| {1,${unit.length}})`, "gm"), "") : lines.replace(/^(?=.)/gm, unit);
  if (shifted === lines) return;
  area.setSelectionRange(from, from + lines.length);
  type(shifted);
  const caret = Math.max(from, selectionStart + shifted.length - lines.length);
  if (selectionStart === selectionEnd) area.setSelectionRange(caret, caret);
  else area.setSelectionRange(from, from + shifted.length);
}

area.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.key === "Shift") return;
  if (event.key === "Tab" && !tabLeaves) {
    event.preventDefault();
    indent(event.shiftKey);
  } else if (event.key === "Enter") {
    event.preventDefault();
    type(`\n${area.value.slice(lineStart(), area.selectionStart).match(/^[ \t]*/)[0]}`);
  }
  if (event.key !== "Tab") tabLeaves = event.key === "Escape";
});
// Someone who is only tabbing through the page passes without changing the file.
area.addEventListener("blur", () => (tabLeaves = true));
area.addEventListener("pointerdown", () => (tabLeaves = false));
area.addEventListener("input", numberLines);
area.addEventListener("scroll", () => (gutter.scrollTop = area.scrollTop));

numberLines();
autosave(area, () => area.value);
area.readOnly = false;
