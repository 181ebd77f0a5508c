// The controls for single values. controls.js says what a control is.

import { make, newId } from "./dom.js";
import { fits, same, shown } from "./values.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export const named = (about) => ({ "aria-label": about.label, id: about.id ?? newId(), ...(about.notes && { "aria-describedby": about.notes }) });

export function text(shape, value, about) {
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
export function number(shape, value, about) {
  const parse = (text) => (NUMBER.test(text) && Number.isFinite(+text) ? +text : text);
  return typed(value, about, shown, parse, { placeholder: about.default ?? "" });
}

export function any(shape, value, about) {
  const parse = (text) => {
    try {
      return JSON.parse(text, (key, part) => part ?? "null");
    } catch {
      return text;
    }
  };
  return typed(value, about, JSON.stringify, parse, { placeholder: 'Text, a number, or JSON such as ["a", 1]' });
}

export function choice(shape, value, about) {
  const choices = value === undefined || fits(shape, value) ? shape.choices : [...shape.choices, value];
  const unset = about.default === undefined ? "Not set" : `${shown(about.default)} (default)`;
  const element = make("select", named(about), !about.mustChoose && new Option(unset, ""), choices.map((each, at) => new Option(shown(each), at)));
  if (value !== undefined) element.value = choices.findIndex((each) => same(each, value));
  return { element, read: () => choices[element.value] };
}

export function boolean(shape, value, about) {
  if (typeof about.default !== "boolean") return choice({ kind: "choice", choices: [true, false] }, value, about);
  const element = make("input", { ...named(about), type: "checkbox", checked: value ?? about.default });
  element.oninput = () => (value = element.checked === about.default ? undefined : element.checked);
  return { element, read: () => value };
}
