// The students' editor, on a copy that stays in this page until it is sent for grading.

import { library } from "../terminals/libraries.js";
import { requestJson } from "../terminals/requests.js";
import { codeMirrorArea } from "../workbench/code_mirror.js";
import { FileRow } from "../workbench/files.js";
import { notify } from "../workbench/notices.js";
import { plainArea } from "../workbench/plain_area.js";

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("mend-data").textContent);
let isUnsent = false;
const copy = {
  texts: new Map(Object.entries(content.texts)),
  stored: new Map(Object.entries(content.stored)),
  get paths() {
    return [...this.texts.keys(), ...this.stored.keys()].sort();
  },
  changed: () => (isUnsent = true),
  save: async () => {},
};

function typed(path, text) {
  copy.texts.set(path, text);
  copy.changed();
}
const codeMirror = await library("codemirror.js");
const area = codeMirror ? codeMirrorArea(codeMirror, byId("code"), typed) : plainArea(byId("code"), typed);
const files = new FileRow(copy, area, () => {}, "The student's original keeps it.");

const errors = [...document.querySelectorAll("button[data-line]")];
files.open(errors[0]?.dataset.file);
for (const error of errors) {
  error.addEventListener("click", () => {
    files.open(error.dataset.file);
    if (files.current === error.dataset.file) area.goTo({ line: Number(error.dataset.line) });
  });
}

const button = byId("grade");
button.addEventListener("click", async () => {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  const draft = { texts: Object.fromEntries(copy.texts), stored: Object.fromEntries(copy.stored), revision: 0, writer: "mend", sequence: 0 };
  try {
    const { url } = await requestJson(button.dataset.url, { csrf_token: button.dataset.token, draft: JSON.stringify(draft) });
    isUnsent = false;
    location.assign(url);
  } catch (trouble) {
    notify("bad", trouble.message);
  } finally {
    button.ariaBusy = null;
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  button.click();
}, true);
addEventListener("beforeunload", (event) => isUnsent && event.preventDefault());
