// The row of files above the code: choosing, adding, renaming and deleting one.

import { button, make } from "../editor/dom.js";
import { answer } from "./notices.js";

const PLAIN_PART = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .+$-]*$/u;
const MAX_NAME_BYTES = 200;
const MAX_PARTS = 10;
const byId = (id) => document.getElementById(id);

export class FileRow {
  current = null;
  /** The paths that have errors. */
  broken = new Set();

  constructor(draft, area, onOpen, wayBack = "You can get it back from Earlier versions.") {
    Object.assign(this, { draft, area, onOpen, wayBack });
    byId("add").addEventListener("click", () => this.#add());
    byId("rename").addEventListener("click", () => this.#rename());
    byId("delete").addEventListener("click", () => this.#delete());
  }

  /** Opens the first of these that exists, or else any file. */
  open(...wanted) {
    const { paths, texts } = this.draft;
    const path = (this.current = [...wanted.filter((each) => paths.includes(each)), ...texts.keys(), ...paths][0] ?? null);
    byId("code").hidden = !texts.has(path);
    byId("no-code").hidden = texts.has(path);
    byId("no-code").textContent = path
      ? "This file is too large or not text, so it can't be edited here. It is submitted as it is."
      : "There are no files yet. Choose New file to start.";
    byId("rename").hidden = byId("delete").hidden = !path;
    if (texts.has(path)) this.area.show(path, texts.get(path));
    this.draw();
    this.onOpen(path);
  }

  draw() {
    const row = byId("files");
    const hadFocus = row.contains(document.activeElement);
    const label = (path) => [path, this.broken.has(path) && make("span.badge.bad", {}, "errors")];
    const tab = (path) => button(label(path), () => this.open(path), { ariaCurrent: String(path === this.current) }, "file");
    row.replaceChildren(...this.draft.paths.map(tab));
    if (hadFocus) row.querySelector("[aria-current=true]")?.focus();
  }

  async #add() {
    const path = await this.#askName("New file", "");
    if (!path) return;
    this.draft.texts.set(path, "");
    this.#changed(path);
    this.area.focus();
  }

  async #rename() {
    const old = this.current;
    const path = await this.#askName(`Rename ${old}`, old);
    const files = [this.draft.texts, this.draft.stored].find((each) => each.has(old));
    if (!path || path === old || !files) return;
    files.set(path, files.get(old));
    files.delete(old);
    this.#changed(path);
  }

  async #delete() {
    const path = this.current;
    if (!confirm(`Delete ${path}? ${this.wayBack}`)) return;
    await this.draft.save().catch(() => {}); // So that the kept copy has its last typing.
    this.draft.texts.delete(path);
    this.draft.stored.delete(path);
    this.#changed();
    if (!this.current) byId("add").focus();
  }

  #changed(path) {
    this.draft.changed();
    this.open(path);
  }

  async #askName(title, old) {
    const [dialog, input, error] = ["naming", "file-name", "naming-error"].map(byId);
    const name = () => input.value.trim().replaceAll("\\", "/").normalize("NFC");
    byId("naming-title").textContent = title;
    input.value = old;
    error.textContent = "";
    input.form.onsubmit = (event) => {
      error.textContent = name() === old && old ? "" : objection(name(), this.draft.paths.filter((path) => path !== old));
      if (error.textContent) event.preventDefault();
    };
    return (await answer(dialog)) && name();
  }
}

function objection(name, others) {
  const parts = name.split("/");
  const lower = `${name.toLowerCase()}/`;
  if (!name) return "Type a name, with the ending that the assignment asks for.";
  if (new TextEncoder().encode(name).length > MAX_NAME_BYTES || parts.length > MAX_PARTS) return "That name is too long.";
  if (!parts.every((part) => PLAIN_PART.test(part))) return "Start with a letter, and use only letters, digits, dots, - and _. Put / after a folder's name.";
  const clash = others.find((other) => lower.startsWith(`${other.toLowerCase()}/`) || `${other.toLowerCase()}/`.startsWith(lower));
  return clash ? `You already have ${clash}. Choose another name.` : "";
}
