// Builds elements. Users' text only ever becomes text nodes.

let ids = 0;
export const newId = () => `editor-${++ids}`;

/** `make("p.muted", { hidden: true }, "text")`. Names with a hyphen are set as attributes. */
export function make(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (label, onclick, properties = {}, kind = "small") =>
  make(`button.${kind}`, { type: "button", onclick, ...properties }, label);

/** Text in which `this` is code. */
export const prose = (text) => text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));

export const changed = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

export const announce = (text) => (document.getElementById("announcement").textContent = text);

/** Swaps an element with a sibling. The sibling is what moves, so the focus stays. */
export function move(element, direction) {
  const other = direction < 0 ? element.previousElementSibling : element.nextElementSibling;
  if (other) element[direction < 0 ? "after" : "before"](other);
  return Boolean(other);
}
