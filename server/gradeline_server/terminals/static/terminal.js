// Runs a program on the server, and connects it to the page's terminal.

import { requestJson } from "./requests.js";
import { openScreen } from "./screens.js";

const END_OF_INPUT = "\x04";
const CUT_OFF = "The connection to the server was lost, so the program was stopped. Run it again.";

const panel = document.getElementById("terminal");
const status = panel.querySelector(".terminal-status");
const frame = panel.querySelector(".terminal-screen");
const lineForm = panel.querySelector(".terminal-line");
const [program, words, stopButton] = ["program", "arguments", "stop"].map((name) => panel.querySelector(`[name=${name}]`));

let screen, opening, socket, chosen;
let runs = 0;

const send = (data) => socket?.readyState === WebSocket.OPEN && socket.send(data);
const type = (text) => send(new TextEncoder().encode(text));

function end(message) {
  runs++;
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = null;
  if ([stopButton, ...lineForm.elements].includes(document.activeElement)) words.focus({ preventScroll: true });
  status.textContent = message;
  stopButton.disabled = lineForm.hidden = true;
}

function started({ programs = [], program: running }) {
  program.replaceChildren(...programs.map((name) => new Option(name, name, false, name === running)));
  program.parentElement.hidden = programs.length < 2;
  frame.hidden = !running;
  if (!running) return;
  lineForm.hidden = screen.takesKeys;
  status.textContent = `${running} is running. If it asks for something, type it and press Enter.`;
  (screen.takesKeys ? screen : lineForm.elements.line).focus();
  panel.scrollIntoView({ block: "nearest" });
}

export function stop(message = "You stopped the program.") {
  if (!stopButton.disabled) end(message);
}

/** `prepare` resolves to the request's fields, once the server has the code. */
export async function run(prepare, onProblems) {
  end("Compiling…");
  const ours = runs;
  panel.hidden = frame.hidden = stopButton.disabled = false;
  try {
    opening ??= openScreen(frame, { onType: type, onResize: () => screen && send(JSON.stringify(screen.size())) });
    const [fields, opened] = await Promise.all([prepare(), opening]);
    (screen = opened).clear();
    const ticket = await requestJson(panel.dataset.url, { ...fields, ...screen.size(), arguments: words.value, ...(chosen && { program: chosen }) });
    if (ours !== runs) return;
    socket = new WebSocket(location.origin.replace("http", "ws") + ticket.socket);
  } catch (trouble) {
    if (ours !== runs) return;
    frame.hidden = true;
    return end(trouble.message);
  }
  socket.binaryType = "arraybuffer";
  let wasOpen = false;
  socket.onopen = () => (wasOpen = true);
  socket.onclose = () => end(wasOpen ? CUT_OFF : "The terminal couldn't connect. Try again. If it keeps happening, tell your instructor.");
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") return screen.write(new Uint8Array(data));
    const news = JSON.parse(data);
    if ("ended" in news) return end(news.ended);
    started(news);
    onProblems(news.problems ?? [], Boolean(news.program));
  };
}

/** So that the file that is open decides again. */
export const forgetChoice = () => (chosen = null);

const runAgain = () => document.getElementById("run").click();
program.addEventListener("change", () => {
  chosen = program.value;
  status.textContent = `Choose Run to start ${chosen}.`;
});
words.addEventListener("keydown", (event) => event.key === "Enter" && runAgain());
stopButton.addEventListener("click", () => stop());
lineForm.elements.end.addEventListener("click", () => type(END_OF_INPUT));
lineForm.addEventListener("submit", (event) => {
  event.preventDefault();
  type(`${lineForm.elements.line.value}\r`);
  lineForm.reset();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !document.getElementById("run")) return;
  event.preventDefault();
  event.stopPropagation();
  runAgain();
}, true);
