// What a program's output is drawn on: xterm.js, or plain text while that isn't installed.

import { make } from "../editor/dom.js";
import { library, nonce } from "./libraries.js";

const IS_TOUCHED = matchMedia("(pointer: coarse)").matches;
// A phone's keyboard leaves little room.
const ROWS = IS_TOUCHED ? 8 : 16;
const ESCAPES = /\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07]*\x07)|[\r\x07]/g;
const MAX_PLAIN_CHARACTERS = 100_000;
const COLOURS = {
  black: "muted", red: "bad", green: "good", yellow: "warn",
  blue: "accent", magenta: "code-keyword", cyan: "code-name", white: "text",
};

export async function openScreen(element, { onType, onResize }) {
  const xterm = await library("xterm.js");
  return xterm ? fullScreen(xterm, element, onType, onResize) : plainScreen(element);
}

/** The site's own colours, which are readable in light and dark. */
function theme() {
  const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
  const text = colour("text");
  const found = { background: colour("surface"), foreground: text, cursor: text, selectionBackground: `${colour("accent")}55` };
  for (const [name, ours] of Object.entries(COLOURS)) {
    found[name] = found[`bright${name[0].toUpperCase()}${name.slice(1)}`] = colour(ours);
  }
  return found;
}

/** xterm.js has no setting for a nonce, and makes all its style elements while it opens. */
function withNonces(open) {
  document.createElement = (tag) => Object.assign(Document.prototype.createElement.call(document, tag), tag === "style" && { nonce });
  try {
    open();
  } finally {
    delete document.createElement;
  }
}

function fullScreen({ Terminal, FitAddon }, element, onType, onResize) {
  const fontFamily = getComputedStyle(document.body).getPropertyValue("--font-code");
  // A program may print a link, but the page never follows one.
  const linkHandler = { activate() {} };
  const terminal = new Terminal({ rows: ROWS, fontFamily, fontSize: 14, scrollback: 5000, screenReaderMode: true, theme: theme(), linkHandler });
  const fit = new FitAddon();
  const refit = () => terminal.resize(fit.proposeDimensions()?.cols || terminal.cols, ROWS);
  terminal.loadAddon(fit);
  withNonces(() => terminal.open(element));
  refit();
  new ResizeObserver(() => element.checkVisibility() && refit()).observe(element);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => (terminal.options.theme = theme()));
  terminal.attachCustomKeyEventHandler(({ key, ctrlKey }) => {
    const isForPage = ctrlKey && (key === "v" || key === "Enter" || (key === "c" && terminal.hasSelection()));
    return key !== "Tab" && !isForPage;
  });
  terminal.onData(onType);
  terminal.onResize(onResize);
  return {
    takesKeys: !IS_TOUCHED,
    size: () => ({ rows: terminal.rows, columns: terminal.cols }),
    write: (bytes) => terminal.write(bytes),
    clear: () => terminal.write("\x1bc\x1b[3J"),
    focus: () => terminal.focus(),
  };
}

function plainScreen(element) {
  const output = make("pre.lines", { tabIndex: 0, role: "log", ariaLabel: "Output" });
  const decoder = new TextDecoder();
  let text = "";
  element.append(output);
  return {
    takesKeys: false,
    size: () => ({ rows: ROWS, columns: 80 }),
    write(bytes) {
      text = (text + decoder.decode(bytes, { stream: true })).replace(ESCAPES, "").slice(-MAX_PLAIN_CHARACTERS);
      output.textContent = text;
      output.scrollTop = output.scrollHeight;
    },
    clear: () => (output.textContent = text = ""),
  };
}
