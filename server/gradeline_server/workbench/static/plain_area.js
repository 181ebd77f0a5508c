// The code area while CodeMirror isn't installed. Problems are then only listed.

import { make } from "../editor/dom.js";

export function plainArea(parent, onChange) {
  const area = make("textarea", { spellcheck: false, autocapitalize: "off", autocomplete: "off", wrap: "off", "aria-describedby": "keys" });
  let current;
  let tabLeaves = true;
  // Unlike setting the value, this keeps the browser's undo history.
  const type = (text) => document.execCommand("insertText", false, text);

  area.addEventListener("input", () => onChange(current, area.value));
  area.addEventListener("blur", () => (tabLeaves = true));
  area.addEventListener("pointerdown", () => (tabLeaves = false));
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Tab") tabLeaves = event.key === "Escape";
    if (event.shiftKey || event.isComposing || area.readOnly) return;
    if (event.key === "Tab" && !tabLeaves) {
      area.selectionEnd = area.selectionStart;
      type("    ");
    } else if (event.key === "Enter") {
      type(`\n${area.value.slice(0, area.selectionStart).split("\n").pop().match(/^[ \t]*/)[0]}`);
    } else return;
    event.preventDefault();
  });
  parent.append(area);

  return {
    show(path, text) {
      current = path;
      area.ariaLabel = `Code of ${path}`;
      area.value = text;
    },
    mark() {},
    goTo({ line }) {
      const lines = area.value.split("\n").slice(0, line);
      const end = lines.join("\n").length;
      area.focus();
      area.setSelectionRange(end - lines.at(-1).length, end);
    },
    lock: (locked) => (area.readOnly = locked),
    focus: () => area.focus(),
  };
}
