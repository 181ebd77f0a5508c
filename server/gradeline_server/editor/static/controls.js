// A control for each shape of value.
//
// A control is `{ element, read(path, places) }`. `read` gives undefined for "not set", and notes
// in `places` which element stands for which path, so that problems can be shown beside it.

import { button, changed, make, move, newId, prose } from "./dom.js";

const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);
const inWords = (key) => key.charAt(0).toUpperCase() + key.slice(1).replace(/[_-]/g, " ");
const ANY = { kind: "any" };
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function shown(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.some(isTable) ? `${value.length}` : value.map(shown).join(", ") || "none";
  return isTable(value) ? Object.keys(value).join(", ") || "none" : String(value);
}

export const outline = (table) => Object.entries(table).map(([key, value]) => `${key.replace(/_/g, " ")}: ${shown(value)}`).join(" · ");

function fits(shape, value) {
  switch (shape.kind) {
    case "text": return typeof value === "string";
    case "number": return typeof value === "number";
    case "boolean": return typeof value === "boolean";
    case "choice": return shape.choices.some((choice) => same(choice, value));
    case "list": return Array.isArray(value);
    case "map": return isTable(value);
    case "table": return isTable(value);
    default: return true;
  }
}

/** `about` has the control's label, and perhaps the default and the id of its notes. */
function control(shape, value, about) {
  const canShow = value === undefined || fits(shape, value) || ["number", "choice"].includes(shape.kind);
  return CONTROLS[canShow ? shape.kind : "any"](shape, value, about);
}

const named = (about) => ({ "aria-label": about.label, id: about.id ?? newId(), ...(about.notes && { "aria-describedby": about.notes }) });

function text(shape, value, about) {
  const element = make("textarea", { ...named(about), value: value ?? "", spellcheck: false, autocapitalize: "off" });
  const fit = () => {
    element.rows = Math.min(12, element.value.split("\n").length);
    element.placeholder = value === "" ? "(empty)" : (about.default ?? "");
  };
  element.oninput = () => {
    value = element.value || undefined;
    fit();
  };
  element.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || element.value.includes("\n")) return;
    event.preventDefault();
    about.onEnter?.();
  };
  fit();
  return { element, read: () => value };
}

function typed(value, about, written, parse, properties) {
  const element = make("input", { ...named(about), value: value === undefined ? "" : written(value), autocomplete: "off", ...properties });
  element.oninput = () => (value = element.value.trim() ? parse(element.value.trim()) : undefined);
  return { element, read: () => value };
}

/** What is not a number is kept as text, and the server says so. */
function number(shape, value, about) {
  const parse = (text) => (NUMBER.test(text) && Number.isFinite(+text) ? +text : text);
  return typed(value, about, shown, parse, { placeholder: about.default ?? "" });
}

function any(shape, value, about) {
  const parse = (text) => {
    try {
      return JSON.parse(text, (key, part) => part ?? "null");
    } catch {
      return text;
    }
  };
  return typed(value, about, JSON.stringify, parse, { placeholder: 'Text, a number, or JSON such as ["a", 1]' });
}

function choice(shape, value, about) {
  const choices = value === undefined || fits(shape, value) ? shape.choices : [...shape.choices, value];
  const unset = about.default === undefined ? "Not set" : `${shown(about.default)} (default)`;
  const element = make("select", named(about), !about.mustChoose && new Option(unset, ""), choices.map((each, at) => new Option(shown(each), at)));
  if (value !== undefined) element.value = choices.findIndex((each) => same(each, value));
  return { element, read: () => choices[element.value] };
}

function boolean(shape, value, about) {
  if (typeof about.default !== "boolean") return choice({ kind: "choice", choices: [true, false] }, value, about);
  const element = make("input", { ...named(about), type: "checkbox", checked: value ?? about.default });
  element.oninput = () => (value = element.checked === about.default ? undefined : element.checked);
  return { element, read: () => value };
}

function union(shape, value, about) {
  const isWhole = (member, value) => member.kind !== "table" || Object.entries(value).every(([key, part]) =>
    member.options.some((option) => option.key === key && fits(option.shape, part)));
  const memberOf = (value) => {
    const fitting = shape.members.filter((member) => fits(member, value));
    return fitting.find((member) => isWhole(member, value)) ?? fitting[0] ?? shape.members[0];
  };
  const nameOf = (member) => (member.kind === "choice" ? member.choices.map(shown).join(" / ")
    : member.kind === "table" ? member.options.map((option) => option.shape.choices[0] ?? option.key).slice(0, 3).join(", ") : member.name);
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

/** A list, or a map, whose rows then have names. */
function rows(shape, value, about) {
  const isMap = shape.kind === "map";
  const list = make("div.rows");
  const entries = new Map();
  const start = value ?? about.default ?? (isMap ? {} : []);

  function addRow(name, item, isNew) {
    const key = isMap && make("input", { value: name, placeholder: "Name", "aria-label": `Name in ${about.label}`, autocomplete: "off" });
    const inner = control(shape.item, item, { label: `${about.label} item`, mustChoose: true, onEnter: add.onclick });
    const isBlock = inner.element.matches(".options");
    const summary = isBlock && make("summary");
    const remove = () => {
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
  return { element: make("div.collection", { role: "group", ...named(about) }, list, add), read };
}

function field(option, value) {
  const about = { label: inWords(option.key), default: option.default ?? undefined, id: newId(), notes: newId() };
  let inner = control(option.shape, value, about);
  const set = (value) => {
    const old = inner.element;
    inner = control(option.shape, value, about);
    old.replaceWith(inner.element);
    (inner.element.matches("div") ? inner.element.querySelector("textarea, input, select, button") : inner.element)?.focus();
    changed(element);
  };
  const keepFocus = { onmousedown: (event) => event.preventDefault() };
  const reset = button(option.isUnknown ? "Remove" : "Reset", () => set(undefined), { "aria-label": `${option.isUnknown ? "Remove" : "Reset"} ${about.label}` }, "link");
  const empty = button("Set to empty", () => set(option.shape.kind === "text" ? "" : []), keepFocus, "link.on-focus");
  const canBeEmpty = option.shape.may_be_empty && (option.shape.kind === "text" ? about.default !== "" : option.shape.kind === "list" && !about.default);
  const hasDefault = about.default !== undefined && about.default !== "" && shown(about.default) !== "none";
  const facts = [option.description, option.shape.bounds && `${inWords(option.shape.bounds)}.`, hasDefault && `Default: ${shown(about.default)}.`];
  const isWide = ["table", "map"].includes(option.shape.kind) || ["table", "union"].includes(option.shape.item?.kind);
  const element = make(`div.option${isWide ? ".wide" : ""}`, {},
    make("label", { htmlFor: about.id }, about.label, option.required && make("span.muted", {}, " (required)")),
    inner.element,
    make("span.option-tools", {}, empty, reset),
    make("div.notes", { id: about.notes }, make("div.problems"), make("p.muted", {}, prose(facts.filter(Boolean).join(" ")))));

  function read(path, places) {
    const now = inner.read(path, places);
    places.note(path, element);
    reset.hidden = now === undefined || option.required || inner.element.type === "checkbox";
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
