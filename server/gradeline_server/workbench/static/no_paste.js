// In an exam with pasting off, only what was copied in the code area can be pasted.

import { notify } from "./notices.js";

const evened = (text) => text.replaceAll("\r\n", "\n");

export function forbidPasting(codeArea) {
  let copied = null;

  function refuse(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    notify("warn", "Pasting from elsewhere is turned off in this exam. You can still copy, cut and paste your own code here.");
  }

  for (const name of ["copy", "cut"]) {
    codeArea.addEventListener(name, ({ clipboardData, target }) => {
      copied = evened(clipboardData.getData("text/plain") || (target.value?.slice(target.selectionStart, target.selectionEnd) ?? ""));
    });
  }
  addEventListener("paste", (event) => evened(event.clipboardData.getData("text/plain")) === copied || refuse(event), true);
  addEventListener("drop", refuse, true);
  // A phone's keyboard pastes by typing many lines at once.
  addEventListener("beforeinput", (event) => {
    const isLines = event.inputType === "insertText" && /\S.*\n|\n.*\S/s.test(event.data ?? "");
    if (isLines && evened(event.data) !== copied) refuse(event);
  }, true);
}
