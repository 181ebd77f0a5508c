// Talks to the server, and swaps in the page that it answers with.

const POLL_MS = 4000;
const DRAWING_POLL_MS = 500;
const TOAST_MS = 8000;

export const desk = () => document.getElementById("desk");
export const all = (selector) => [...desk().querySelectorAll(selector)];
export const announce = (text) => (document.getElementById("announcement").textContent = text);
export const on = (name, listener) => document.addEventListener(`desk:${name}`, ({ detail }) => listener(detail));
const emit = (name, detail) => document.dispatchEvent(new CustomEvent(`desk:${name}`, { detail }));

let toastTimer;
/** A failure stays until the next thing succeeds. */
export function toast(text, { bad = false, undo } = {}) {
  const box = document.getElementById("toast");
  clearTimeout(toastTimer);
  box.replaceChildren(...(text ? [text] : []));
  box.classList.toggle("is-bad", bad);
  if (undo) box.append(" ", Object.assign(document.createElement("button"), { className: "link", textContent: "Undo", onclick: undo }));
  if (!bad) toastTimer = setTimeout(() => box.replaceChildren(), TOAST_MS);
}

async function post(url, token, fields) {
  const present = Object.entries(fields).filter(([, value]) => value != null);
  const body = new URLSearchParams([["csrf_token", token], ...present]);
  const response = await fetch(url, { method: "POST", body, redirect: "manual" }).catch(() => null);
  if (response?.ok) return response.json();
  if (!response) return { refusal: "The server isn't answering, so this may not be saved. Try again." };
  if (response.type === "opaqueredirect") return { refusal: "You are signed out, so this isn't saved. Copy your text, and reload the page." };
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { refusal: `Not saved. ${page.querySelector("main p")?.textContent ?? "Try again."}` };
}

let line = Promise.resolve();
let waiting = 0;
let changes = 0;

/** One at a time, in the order of the keys that were pressed. `fields` may be a function. */
export function send(fields, { quiet = false } = {}) {
  const { url, token, id } = desk().dataset;
  waiting++;
  const sent = line.then(async () => {
    const reply = await post(url, token, typeof fields === "function" ? fields() : fields);
    changes++;
    if (reply.html && desk().dataset.id === id) refresh(reply.html);
    toast(quiet ? "" : (reply.refusal ?? ""), { bad: true });
    return reply;
  });
  line = sent.catch(() => {}).then(() => waiting--);
  return sent;
}

export const settled = () => line;
addEventListener("beforeunload", (event) => waiting && event.preventDefault());

/** The same submission again: what was folded, focused and on the screen stays so. */
function refresh(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("desk");
  const folds = new Map(all("details[id]").map((each) => [each.id, each.open]));
  const pictures = new Map(all(".marking-page img").map((each) => [each.getAttribute("src"), each]));
  const landmark = all(".line, .report-file").find((each) => each.getBoundingClientRect().top > 0);
  const [top, panelTop] = [landmark?.getBoundingClientRect().top, desk().querySelector(".marking-panel").scrollTop];
  const focused = document.activeElement;
  for (const fold of fresh.querySelectorAll("details[id]")) fold.open = folds.get(fold.id) ?? fold.open;
  for (const image of fresh.querySelectorAll(".marking-page img")) image.replaceWith(pictures.get(image.getAttribute("src")) ?? image);
  for (const id of ["others", "class-progress"]) fresh.querySelector(`#${id}`).replaceWith(document.getElementById(id));
  desk().replaceWith(fresh);
  emit("refreshed");
  fresh.querySelector(".marking-panel").scrollTop = panelTop;
  const same = landmark && document.getElementById(landmark.id);
  if (same && scrollY) scrollBy(0, same.getBoundingClientRect().top - top);
  const again = focused.isConnected ? focused : focused.id && document.getElementById(focused.id);
  if (again) focus(again, { preventScroll: true });
}

export function focus(element, options) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus(options);
}

/** Another submission's whole page, fetched ahead of need. */
export function arrive(page, url) {
  changes++;
  history.pushState(null, "", url);
  document.title = page.title;
  desk().replaceWith(page.getElementById("desk"));
  for (const notice of document.querySelectorAll("main > .notice")) notice.remove();
  scrollTo(0, 0);
  desk().querySelector("h1").focus({ preventScroll: true });
  emit("arrived");
  poll();
}

// Back and Forward. A link to a line also fires this.
addEventListener("popstate", () => new URL(desk().dataset.url, location).pathname === location.pathname || location.reload());

let pollTimer;
export async function poll() {
  clearTimeout(pollTimer);
  const { pollUrl, token, stamp } = desk().dataset;
  if (!pollUrl || document.hidden) return;
  const before = changes;
  const reply = await post(pollUrl, token, { stamp });
  if (!reply.refusal && before === changes && !waiting) {
    if (reply.html) refresh(reply.html);
    const others = document.getElementById("others");
    const text = reply.others.length ? `Also here: ${reply.others.join(", ")}` : "";
    if (others.textContent !== text) Object.assign(others, { textContent: text, hidden: !text });
    emit("polled", reply.taken);
  }
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, desk().querySelector("[data-pending]") ? DRAWING_POLL_MS : POLL_MS);
}
document.addEventListener("visibilitychange", poll);
