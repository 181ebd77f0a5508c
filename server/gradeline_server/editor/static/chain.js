// The chain page: the assignment's keys and its steps, with the server's problems beside them.

import { autosave } from "./autosave.js";
import { table } from "./controls.js";
import { announce, button, changed, make, move, prose } from "./dom.js";
import { outline } from "./values.js";

const root = document.getElementById("chain");
const list = document.getElementById("steps");
const undo = document.getElementById("undo");
const picker = document.getElementById("step-picker");
const search = picker.querySelector("input");
const start = JSON.parse(document.getElementById("chain-data").textContent);
const offers = new Map(start.offers.map((offer) => [offer.use, offer]));
const steps = new Map();

/** Where on the page each path is, as of the latest reading. */
class Places {
  elements = new Map();
  problems = [];

  note(path, element, problem) {
    this.elements.set(JSON.stringify(path), element);
    if (problem) this.problems.push({ path, message: problem });
  }

  nearest(path) {
    return this.elements.get(JSON.stringify(path)) ?? (path.length ? this.nearest(path.slice(0, -1)) : null);
  }
}
let places;

function addStep({ use, ...values }, origin) {
  const offer = offers.get(use) ?? { title: "Unknown step", description: "", options: [] };
  const common = start.step_options.map((option) => (option.key === "title" ? { ...option, default: offer.title } : option));
  const form = table({ options: [...common, ...offer.options] }, values);
  const title = make("b");
  const facts = make("span.step-facts");
  const settings = make("span.step-outline.muted");
  const shift = (direction) => () => {
    if (!move(element, direction)) return;
    element.scrollIntoView({ block: "nearest" });
    announce(`Now step ${[...list.children].indexOf(element) + 1} of ${list.children.length}.`);
    changed(list);
  };
  const tools = [button("↑", shift(-1)), button("↓", shift(1)), button("✕", () => removeStep(element, title.textContent))];
  const element = make("div.step.item", { role: "group" },
    make("details", { open: origin === null },
      make("summary", {}, title, " ", make("code.muted", {}, String(use ?? "")), " ", facts, settings),
      offer.description && make("p.muted", {}, prose(offer.description.split("\n\n")[0])),
      form.element),
    make("div.tools", {}, tools),
    make("div.problems"));

  steps.set(element, (at) => {
    const now = form.read(["steps", at], places);
    const { title: ownTitle, points, required, ...options } = now;
    const worth = points !== undefined ? `${points} ${points === 1 ? "point" : "points"}` : offer.factor;
    places.note(["steps", at], element);
    title.textContent = ownTitle || offer.title;
    element.ariaLabel = `Step ${at + 1}: ${title.textContent}`;
    ["Move up", "Move down", "Remove"].forEach((verb, tool) => (tools[tool].ariaLabel = tools[tool].title = `${verb}: ${title.textContent}`));
    tools[0].ariaDisabled = at === 0;
    tools[1].ariaDisabled = at === list.children.length - 1;
    facts.replaceChildren(...[worth, required && "required"].filter(Boolean).map((fact) => make("span.badge", {}, fact)));
    settings.textContent = outline(options);
    return { origin, table: { use, ...now } };
  });
  list.append(element);
  return element;
}

function removeStep(element, title) {
  const at = [...list.children].indexOf(element);
  const restore = button("Undo", () => {
    list.insertBefore(element, list.children[at] ?? null);
    undo.replaceChildren();
    element.querySelector("summary").focus();
    changed(list);
  }, {}, "link");
  element.remove();
  undo.replaceChildren(`“${title}” is removed. `, restore);
  restore.focus();
  changed(list);
}

function read() {
  places = new Places();
  document.getElementById("no-steps").hidden = list.children.length > 0;
  return { source: start.source, keys: keys.read([], places), steps: [...list.children].map((each, at) => steps.get(each)(at)) };
}

function showVerdict({ problems, max_score, title }) {
  if (title) document.querySelector("h1").textContent = title;
  const general = document.getElementById("chain-problems");
  for (const holder of [general, ...root.querySelectorAll(".problems")]) holder.replaceChildren();
  for (const each of root.querySelectorAll("[aria-invalid]")) each.ariaInvalid = null;
  for (const { path, message } of [...problems, ...places.problems]) {
    const place = places.nearest(path);
    const holder = place?.querySelector(":scope > .problems, :scope > .notes > .problems") ?? general;
    holder.append(make("p.error", {}, prose(message)));
    for (const input of place?.querySelectorAll(":scope > :is(input, textarea, select)") ?? []) input.ariaInvalid = true;
  }
  const count = problems.length;
  document.getElementById("verdict").textContent = count ? `${count} ${count > 1 ? "problems" : "problem"} to fix` : `${max_score} points in all`;
}

function filterOffers() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const each of picker.querySelectorAll(".offer")) each.hidden = !words.every((word) => each.textContent.toLowerCase().includes(word));
  picker.querySelector(".empty").hidden = Boolean(picker.querySelector(".offer:not([hidden])"));
}

function choose(use) {
  picker.close();
  const element = addStep({ use }, null);
  changed(list);
  element.querySelector("summary").focus();
  element.scrollIntoView({ block: "nearest" });
}

const keys = table({ options: start.assignment_options }, start.keys);
document.getElementById("keys").append(keys.element);
start.steps.forEach((step, at) => addStep(step, at));
read();
showVerdict(start.verdict);
for (const details of root.querySelectorAll("details:has(.error)")) details.open = true;
root.hidden = false;

root.addEventListener("input", read);
autosave(root, () => JSON.stringify(read()), showVerdict);

const choices = start.offers.map((offer) => make("button.offer", { type: "button", value: offer.use, onclick: () => choose(offer.use) },
  make("b", {}, offer.title), " ", make("code.muted", {}, offer.use), make("span.muted", {}, prose(offer.description.split("\n\n")[0]))));
search.oninput = filterOffers;
search.onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  picker.querySelector(".offer:not([hidden])")?.click();
};
document.getElementById("add-step").onclick = () => {
  // The plugins that the chain uses already come first.
  const prefixes = read().steps.map((step) => String(step.table.use).split(".")[0]);
  const isUsed = (choice) => prefixes.includes(choice.value.split(".")[0]);
  picker.querySelector(".offers").replaceChildren(...choices.toSorted((first, second) => isUsed(second) - isUsed(first)));
  search.value = "";
  filterOffers();
  picker.showModal();
  search.focus();
};
