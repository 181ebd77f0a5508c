// A control for each shape of value.
//
// A control is `{ element, read(path, places) }`. `read` gives undefined for "not set", and notes
// in `places` which element stands for which path, so that problems can be shown beside it.

import { button, changed, make, move, newId, prose } from "./dom.js";
import { any, boolean, choice, named, number, text } from "./inputs.js";
import { fits, outline, same, shown } from "./values.js";

const inWords = (key) => key.charAt(0).toUpperCase() + key.slice(1).replace(/[_-]/g, " ").replace(/\b[km]b\b/, (unit) => unit.toUpperCase());
const ANY = { kind: "any" };

/** `about` has the control's label, and perhaps the default and the id of its notes. */
function control(shape, value, about) {
  const canShow = value === undefined || fits(shape, value) || ["number", "choice"].includes(shape.kind);
  return CONTROLS[canShow ? shape.kind : "any"](shape, value, about);
}

function union(shape, value, about) {
  const isWhole = (member, value) => member.kind !== "table" || Object.entries(value).every(([key, part]) =>
    member.options.some((option) => option.key === key && fits(option.shape, part)));
  const memberOf = (value) => {
    const fitting = shape.members.filter((member) => fits(member, value));
    return fitting.find((member) => isWhole(member, value)) ?? fitting[0] ?? shape.members[0];
  };
  const nameOf = (member) => (member.kind === "choice" ? member.choices.map(shown).join(" / ")
    : member.kind === "table" ? member.options.map((option) => option.shape.choices[0] ?? option.key).slice(0, 3).join(", ")
    : member.name.replace("whole ", ""));
  const kinds = make("select", { "aria-label": `Kind of ${about.label}` }, shape.members.map((member) => new Option(nameOf(member))));
  const first = shape.members.indexOf(memberOf(value ?? about.default));
  const element = make("div.union", {}, kinds);
  // Each member keeps its control, so that switching back loses nothing.
  const controls = [];
  const show = () => {
    const member = shape.members[kinds.selectedIndex];
    const hasDefault = about.default !== undefined && fits(member, about.default);
    const own = { label: about.label, notes: about.notes, default: hasDefault ? about.default : undefined };
    own.mustChoose = !hasDefault && kinds.selectedIndex !== first;
    controls[kinds.selectedIndex] ??= control(member, kinds.selectedIndex === first ? value : undefined, own);
    kinds.nextSibling?.remove();
    element.append(controls[kinds.selectedIndex].element);
  };
  kinds.selectedIndex = first;
  kinds.oninput = show;
  show();
  return { element, read: (path, places) => controls[kinds.selectedIndex].read(path, places) };
}

/** Shown once `offer` gives it something to do. */
function undoButton(label) {
  const element = button("Undo", null, { hidden: true }, "link.undo");
  element.append(make("span.visually-hidden", {}, ` in ${label}`));
  element.offer = (action) => {
    element.hidden = false;
    element.onclick = () => {
      action();
      element.previousElementSibling.hidden = false;
      element.previousElementSibling.focus();
      element.hidden = true;
      changed(element);
    };
  };
  return element;
}

/** A list, or a map, whose rows then have names. */
function rows(shape, value, about) {
  const isMap = shape.kind === "map";
  const list = make("div.rows");
  const entries = new Map();
  const undo = undoButton(about.label);
  const start = value ?? about.default ?? (isMap ? {} : []);

  function addRow(name, item, isNew) {
    const key = isMap && make("input", { value: name, placeholder: "Name", "aria-label": `Name in ${about.label}`, autocomplete: "off" });
    const inner = control(shape.item, item, { label: `${about.label} item`, mustChoose: true, onEnter: add.onclick });
    const isBlock = inner.element.matches(".options");
    const summary = isBlock && make("summary");
    const remove = () => {
      const at = [...list.children].indexOf(row);
      undo.offer(() => list.insertBefore(row, list.children[at] ?? null));
      row.remove();
      add.focus();
      changed(list);
    };
    const tools = make("div.tools", {},
      !isMap && button("↑", () => move(row, -1) && changed(list), { "aria-label": `Move up in ${about.label}` }),
      button("✕", remove, { "aria-label": `Remove from ${about.label}` }));
    const body = isBlock ? make("details", { open: isNew }, summary, key, inner.element) : make("div.entry", {}, key, inner.element);
    const row = make("div.item", {}, body, tools, make("div.problems"));
    entries.set(row, { key, inner, summary });
    list.append(row);
    return row;
  }

  const add = button("Add", () => {
    const row = addRow("", undefined, true);
    row.querySelector("input, textarea, select")?.focus();
    changed(list);
  }, { "aria-label": `Add to ${about.label}` });
  for (const [name, item] of Object.entries(start)) addRow(name, item, false);

  function read(path, places) {
    const found = new Map();
    for (const row of list.children) {
      const { key, inner, summary } = entries.get(row);
      let name = isMap ? key.value : found.size;
      const isTaken = found.has(name);
      while (found.has(name)) name += " (copy)";
      const item = inner.read([...path, name], places) ?? (summary ? {} : isMap && name ? "" : undefined);
      if (summary) summary.textContent = [isMap && name, outline(item)].filter(Boolean).join(" — ") || "New entry";
      if (item === undefined || (name === "" && same(item, {}))) continue;
      places.note([...path, name], row, isTaken && `Another entry has this name, so this one is stored as “${name}”.`);
      found.set(name, item);
    }
    const now = isMap ? Object.fromEntries(found) : [...found.values()];
    return value === undefined && same(now, start) ? undefined : now;
  }
  return { element: make("div.collection", { role: "group", ...named(about) }, list, add, " ", undo), read };
}

function field(option, value) {
  const about = { label: inWords(option.key), default: option.default ?? undefined, id: newId(), notes: newId() };
  const tip = make("p.muted", { hidden: true }, "Shift+Enter starts a new line.");
  about.onEnter = () => (tip.hidden = false);
  const undo = undoButton(about.label);
  let inner = control(option.shape, value, about);
  const set = (value) => {
    const old = inner;
    const show = (next) => {
      inner.element.replaceWith(next.element);
      inner = next;
    };
    show(control(option.shape, value, about));
    if (value === undefined) undo.offer(() => show(old));
    (inner.element.matches("div") ? inner.element.querySelector("textarea, input, select, button") : inner.element)?.focus();
    changed(element);
  };
  const keepFocus = { onmousedown: (event) => event.preventDefault() };
  const reset = button(option.isUnknown ? "Remove" : "Reset", () => set(undefined), {}, "link");
  reset.append(make("span.visually-hidden", {}, ` ${about.label}`));
  const empty = button("Set to empty", () => set(option.shape.kind === "text" ? "" : []), keepFocus, "link.on-focus");
  const canBeEmpty = option.shape.may_be_empty && (option.shape.kind === "text" ? about.default !== "" : option.shape.kind === "list" && !about.default);
  const hasDefault = ![undefined, "", false].includes(about.default) && shown(about.default) !== "none" && option.shape.kind !== "choice";
  const facts = [option.description, option.shape.bounds && `${inWords(option.shape.bounds)}.`, hasDefault && `Default: ${shown(about.default)}.`];
  const isWide = ["table", "map"].includes(option.shape.kind) || ["table", "union"].includes(option.shape.item?.kind);
  const element = make(`div.option${isWide ? ".wide" : ""}`, {},
    make("label", { htmlFor: about.id }, about.label, option.required && make("span.muted", {}, " (required)")),
    inner.element,
    make("span.option-tools", {}, empty, " ", reset, undo),
    make("div.notes", { id: about.notes }, make("div.problems"), tip, make("p.muted", {}, prose(facts.filter(Boolean).join(" ")))));

  function read(path, places) {
    const now = inner.read(path, places);
    places.note(path, element);
    reset.hidden = now === undefined || option.required || inner.element.type === "checkbox";
    undo.hidden ||= now !== undefined;
    empty.hidden = now !== undefined || !canBeEmpty;
    return now;
  }
  return { element, read };
}

/** Keys that the schema doesn't know get a field too, so that nothing is dropped unseen. */
export function table(shape, value, about = {}) {
  const given = new Map(Object.entries(value ?? about.default ?? {}));
  const unknown = [...given.keys()].filter((key) => !shape.options.some((option) => option.key === key));
  const options = [...shape.options, ...unknown.map((key) => ({ key, shape: ANY, isUnknown: true }))];
  const fields = options.map((option) => [option.key, field(option, given.get(option.key))]);
  function read(path, places) {
    const entries = fields.map(([key, each]) => [key, each.read([...path, key], places)]);
    const now = Object.fromEntries(entries.filter(([, each]) => each !== undefined));
    return value === undefined && same(now, about.default ?? {}) ? undefined : now;
  }
  return { element: make("div.options", {}, fields.map(([, each]) => each.element)), read };
}

const CONTROLS = { text, number, any, choice, boolean, union, table, list: rows, map: rows };
